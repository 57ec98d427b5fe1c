package client

import (
	"cmp"
	"encoding/json"

	"github.com/git-dibs/git-dibs/lease/board"
)

type geminiPayload struct {
	Event   string          `json:"hook_event_name"`
	Session string          `json:"session_id"`
	Cwd     string          `json:"cwd"`
	Tool    string          `json:"tool_name"`
	Input   json.RawMessage `json:"tool_input"`
	Source  string          `json:"source"`
	Reason  string          `json:"reason"`
}

type geminiReply struct {
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	claudeReply
}

func gemini(call Call) (Event, error) {
	p, err := decode[geminiPayload](call.Payload)
	e := Event{
		Session:    board.Session{Client: "gemini", ID: p.Session},
		Dir:        p.Cwd,
		Continues:  p.Source == "clear" || p.Reason == "clear",
		Forgot:     p.Source == "resume",
		AdviseLate: true,
		NoGitHooks: true,
		encode:     p.encode,
	}
	if err != nil {
		return e, err
	}
	switch cmp.Or(p.Event, "BeforeTool") {
	case "SessionStart":
		e.Moment, e.Listens = SessionStart, true
	case "BeforeAgent":
		e.Moment, e.Listens = Prompt, true
	case "BeforeTool":
		e.Moment = BeforeTool
	case "AfterTool":
		e.Moment, e.Listens = AfterTool, true
	case "AfterAgent":
		e.Moment = TurnEnd
	case "SessionEnd":
		e.Moment = SessionEnd
	}
	switch p.Tool {
	case "write_file", "replace":
		e.Tool, err = readTool(edits, p.Input)
		e.Tool.Loose = p.Tool == "replace"
	case "run_shell_command":
		e.Tool, err = readTool(runs, p.Input)
	}
	return e, err
}

func (p geminiPayload) encode(r Reply) []byte {
	reply := geminiReply{Reason: r.Deny, claudeReply: claudeReply{Warning: r.Warning}}
	if r.Deny != "" {
		reply.Decision = "deny"
	} else if r.Context != "" {
		reply.Specific = claudeOutput{p.Event, decision{Context: r.Context}}
	}
	return line(reply)
}
