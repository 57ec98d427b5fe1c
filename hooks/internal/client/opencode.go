package client

import (
	"cmp"
	"encoding/json"

	"github.com/git-dibs/git-dibs/lease/board"
)

// openCodePayload is what our own plugin, install/opencode.js, sends.
type openCodePayload struct {
	Event   string          `json:"hook_event_name"`
	Session string          `json:"session_id"`
	Parent  string          `json:"parent_id"`
	PID     int             `json:"pid"`
	Cwd     string          `json:"cwd"`
	Tool    string          `json:"tool_name"`
	Input   json.RawMessage `json:"tool_input"`
}

type openCodeReply struct {
	Deny    string `json:"deny,omitempty"`
	Context string `json:"context,omitempty"`
	Warning string `json:"warning,omitempty"`
}

func openCode(call Call) (Event, error) {
	p, err := decode[openCodePayload](call.Payload)
	e := Event{
		Session:    board.Session{Client: "opencode", ID: p.Session, Parent: p.Parent, PID: p.PID},
		Dir:        p.Cwd,
		AdviseLate: true,
		encode:     func(r Reply) []byte { return line(openCodeReply(r)) },
	}
	if err != nil {
		return e, err
	}
	switch cmp.Or(p.Event, "tool.execute.before") {
	case "session.start":
		e.Moment, e.Listens = SessionStart, true
		if p.Parent != "" {
			e.Moment = SubagentStart
		}
	case "chat.message":
		e.Moment, e.Listens = Prompt, true
	case "tool.execute.before":
		e.Moment = BeforeTool
	case "tool.execute.after":
		e.Moment, e.Listens = AfterTool, true
	case "session.idle":
		e.Moment = TurnEnd
	case "session.end":
		e.Moment = SessionEnd
	}
	switch p.Tool {
	case "edit", "multiedit", "write", "apply_patch", "patch":
		e.Tool, err = readTool(edits, p.Input)
	case "bash":
		e.Tool, err = readTool(runs, p.Input)
	}
	return e, err
}
