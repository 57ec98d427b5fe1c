//go:build linux

package clients

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
)

// object is free-form JSON, of which the vendors' formats have a great deal.
type object = map[string]any

// A call is the model's use of a tool. Without a tool, it ends the turn.
type call struct {
	tool      string
	args      object
	namespace string // Codex groups the tools of an MCP server
	patch     string // Codex's apply_patch takes text, not JSON
}

// An exchange is a request that waits for the test to say what the model does next.
type exchange struct {
	request   string
	answer    chan call
	abandoned <-chan struct{}
}

// A model speaks the wire formats of four vendors, and leaves the thinking to the test.
type model struct {
	exchanges chan exchange
	ids       atomic.Int64
	failing   atomic.Bool // it refuses the request in hand, and all later ones
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var write func(w http.ResponseWriter, id string, c call)
	body, _ := io.ReadAll(r.Body)
	var request struct {
		Tools  []json.RawMessage
		Stream bool
	}
	_ = json.Unmarshal(body, &request)
	switch path := r.URL.Path; {
	case path == "/v1/messages":
		write = writeMessage
	case path == "/v1/responses":
		write = writeResponse
	case strings.HasSuffix(path, ":streamGenerateContent"):
		write = writeContent
	case path == "/v1/chat/completions" && request.Stream:
		write = writeChatStream
	case path == "/v1/chat/completions":
		write = writeChat
	default:
		http.NotFound(w, r)
		return
	}
	var c call
	// A request without tools is a side job, such as naming the session.
	if len(request.Tools) > 0 && !m.failing.Load() {
		e := exchange{string(body), make(chan call, 1), r.Context().Done()}
		select {
		case m.exchanges <- e:
		case <-r.Context().Done():
			return
		}
		select {
		case c = <-e.answer:
		case <-r.Context().Done():
			return
		}
	}
	if m.failing.Load() {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, encode(object{"type": "error", "error": object{"type": "invalid_request_error", "message": "Scripted failure."}}))
		return
	}
	write(w, fmt.Sprint("call_", m.ids.Add(1)), c)
}

const lastWord = "Done."

func encode(o object) string {
	text, _ := json.Marshal(o)
	return string(text)
}

func stream(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

// writeMessage answers as Anthropic's Messages API.
func writeMessage(w http.ResponseWriter, id string, c call) {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": lastWord}, "end_turn"
	if c.tool != "" {
		block = object{"type": "tool_use", "id": id, "name": c.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(c.args)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	stream(w,
		object{"type": "message_start", "message": object{"id": "msg_" + id, "type": "message", "role": "assistant", "model": "scripted", "content": []object{}, "usage": usage}},
		object{"type": "content_block_start", "index": 0, "content_block": block},
		object{"type": "content_block_delta", "index": 0, "delta": delta},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		object{"type": "message_stop"})
}

// writeResponse answers as OpenAI's Responses API.
func writeResponse(w http.ResponseWriter, id string, c call) {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": lastWord}}}
	if c.patch != "" {
		item = object{"type": "custom_tool_call", "call_id": id, "name": c.tool, "input": c.patch}
	} else if c.tool != "" {
		item = object{"type": "function_call", "call_id": id, "name": c.tool, "arguments": encode(c.args)}
	}
	if c.namespace != "" {
		item["namespace"] = c.namespace
	}
	response := object{"id": "resp_" + id}
	stream(w,
		object{"type": "response.created", "response": response},
		object{"type": "response.output_item.done", "item": item},
		object{"type": "response.completed", "response": response})
}

// writeContent answers as Google's Gemini API.
func writeContent(w http.ResponseWriter, _ string, c call) {
	part := object{"text": lastWord}
	if c.tool != "" {
		part = object{"functionCall": object{"name": c.tool, "args": c.args}}
	}
	stream(w, object{"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}}})
}

// chatCompletion is OpenAI's older format. A stream calls its message a delta.
func chatCompletion(id, field string, c call) object {
	message, finish := object{"role": "assistant", "content": lastWord}, "stop"
	if c.tool != "" {
		function := object{"name": c.tool, "arguments": encode(c.args)}
		message = object{"role": "assistant", "tool_calls": []object{{"index": 0, "id": id, "type": "function", "function": function}}}
		finish = "tool_calls"
	}
	return object{
		"id": "chat_" + id, "object": "chat.completion", "created": 1, "model": "scripted",
		"choices": []object{{"index": 0, field: message, "finish_reason": finish}},
		"usage":   object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
	}
}

func writeChat(w http.ResponseWriter, id string, c call) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, encode(chatCompletion(id, "message", c)))
}

func writeChatStream(w http.ResponseWriter, id string, c call) {
	stream(w, chatCompletion(id, "delta", c))
	fmt.Fprint(w, "data: [DONE]\n\n")
}
