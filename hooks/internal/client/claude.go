package client

import (
	"cmp"
	"encoding/json"

	"github.com/git-dibs/git-dibs/lease/board"
)

type claudePayload struct {
	commonPayload
	Agent  string `json:"agent_id"`
	Source string `json:"source"`
	Reason string `json:"reason"`

	Interrupted  bool   `json:"is_interrupt"`
	Notification string `json:"notification_type"`

	// Copilot, VS Code and Cursor also run Claude Code's hooks. These fields tell their payloads apart.
	Timestamp     json.RawMessage `json:"timestamp"`
	CursorVersion string          `json:"cursor_version"`
}

type claudeReply struct {
	Specific claudeOutput `json:"hookSpecificOutput,omitzero"`
	Warning  string       `json:"systemMessage,omitempty"`
	stop
}

type claudeOutput struct {
	Event string `json:"hookEventName,omitempty"`
	decision
}

func claude(call Call) (Event, error) {
	p, err := decode[claudePayload](call.Payload)
	switch {
	case p.CursorVersion != "":
		return cursor(call)
	case p.Timestamp != nil && call.Getenv("COPILOT_CLI") != "":
		// The variable alone could be inherited, by a Claude Code started from Copilot's shell.
		return copilotAsClaude(p)
	case p.Timestamp != nil:
		return vsCode(call)
	}
	e, toolErr := p.event("claude", claudeTools())
	return e, cmp.Or(err, toolErr)
}

func (p claudePayload) event(client string, tools map[string]kind) (Event, error) {
	p.Event = cmp.Or(p.Event, "PreToolUse")
	e := Event{
		Session:     board.Session{Client: client, ID: p.Session, Sub: p.Agent},
		Dir:         p.Cwd,
		Prompt:      p.Prompt,
		Continues:   p.Source == "clear" || p.Reason == "clear",
		Forgot:      p.Source == "compact" || p.Source == "resume",
		CanContinue: !p.Continued,
		encode:      func(r Reply) []byte { return jsonLine(p.reply(r)) },
	}
	v := vocabulary{
		moments: map[string]Moment{
			"SessionStart": SessionStart, "UserPromptSubmit": Prompt, "Stop": TurnEnd, "SessionEnd": SessionEnd,
			"PreToolUse": BeforeTool, "PostToolUse": AfterTool, "PostToolUseFailure": AfterTool,
			"SubagentStart": SubagentStart, "SubagentStop": turnEndIf(p.Agent != ""),
		},
		tools: tools,
	}
	if p.cutShort() {
		v.moments[p.Event], e.CutShort, e.EndsSubagents = TurnEnd, true, p.Interrupted && p.Agent == ""
	}
	return v.complete(e, p.Event, p.Tool, p.Input)
}

// cutShort reports whether the event is all that is heard of a turn that gets no Stop. In
// Qwen Code, that can be the notice that it is waiting for a prompt.
func (p claudePayload) cutShort() bool {
	return p.Event == "StopFailure" || p.Event == "Interrupt" || p.Interrupted || p.Notification == "idle_prompt"
}

func (p claudePayload) reply(r Reply) claudeReply {
	reply := claudeReply{Warning: r.Warning, stop: stopWith("block", r.Continue)}
	if d := decide(r); d != (decision{}) {
		reply.Specific = claudeOutput{cmp.Or(p.Event, "PreToolUse"), d}
	}
	return reply
}

func claudeTools() map[string]kind {
	return map[string]kind{"Edit": edits, "MultiEdit": edits, "Write": edits, "NotebookEdit": edits, "apply_patch": edits, "Bash": runs, "PowerShell": runs}
}
