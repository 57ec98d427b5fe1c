package client

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/git-dibs/git-dibs/lease/board"
)

// cursorPayload follows Cursor's documentation. No real payload has been seen.
type cursorPayload struct {
	Event        string          `json:"hook_event_name"`
	Conversation string          `json:"conversation_id"`
	Session      string          `json:"session_id"`
	Subagent     string          `json:"subagent_id"`
	Parent       string          `json:"parent_conversation_id"`
	Cwd          string          `json:"cwd"`
	Roots        []string        `json:"workspace_roots"`
	Tool         string          `json:"tool_name"`
	Input        json.RawMessage `json:"tool_input"`
}

type cursorReply struct {
	Permission string `json:"permission,omitempty"`
	Agent      string `json:"agent_message,omitempty"`
	User       string `json:"user_message,omitempty"`
	Context    string `json:"additional_context,omitempty"`
	Continue   bool   `json:"continue,omitempty"`
}

func cursor(call Call) (Event, error) {
	p, err := decode[cursorPayload](call.Payload)
	e := Event{
		Session:    board.Session{Client: "cursor", ID: cmp.Or(p.Conversation, p.Session)},
		Dir:        p.Cwd,
		AdviseLate: true,
		// Cursor takes output that is not JSON for a refusal, so there is always some.
		alwaysReplies: true,
		encode:        p.encode,
	}
	if err != nil {
		return e, err
	}
	if e.Dir == "" && len(p.Roots) > 0 {
		e.Dir = p.Roots[0]
	}
	if p.Subagent != "" {
		e.Session.ID, e.Session.Parent = p.Subagent, cmp.Or(p.Parent, e.Session.ID)
	}
	// Claude Code's hooks may get these under Claude Code's names.
	switch strings.ToLower(cmp.Or(p.Event, "preToolUse")) {
	case "sessionstart":
		e.Moment, e.Listens = SessionStart, true
	case "beforesubmitprompt", "userpromptsubmit":
		e.Moment = Prompt
	case "pretooluse":
		e.Moment = BeforeTool
	case "posttooluse":
		e.Moment, e.Listens = AfterTool, true
	case "subagentstart":
		e.Moment = SubagentStart
	case "subagentstop":
		if p.Subagent != "" { // else it would end the parent's turn
			e.Moment = TurnEnd
		}
	case "stop":
		e.Moment = TurnEnd
	case "sessionend":
		e.Moment = SessionEnd
	}
	switch p.Tool {
	case "Shell":
		e.Tool, err = readTool(runs, p.Input)
	case "Delete":
		e.Tool, err = readTool(deletes, p.Input)
	default:
		e.Tool, err = readTool(claudeKind(p.Tool), p.Input)
	}
	return e, err
}

func (p cursorPayload) encode(r Reply) []byte {
	if r.Deny != "" {
		return line(cursorReply{Permission: "deny", Agent: r.Deny, User: r.Deny})
	}
	return line(cursorReply{User: r.Warning, Context: r.Context, Continue: p.Event == "beforeSubmitPrompt"})
}
