package client

import (
	"cmp"

	"github.com/git-dibs/git-dibs/lease/board"
)

// openCodePayload is what our own plugin, in install/plugins, sends.
type openCodePayload struct {
	commonPayload
	Parent string `json:"parent_id"`
	PID    int    `json:"pid"`
	// CanContinue is not sent by the plugin of the first release, which cannot.
	CanContinue bool `json:"can_continue"`
}

func openCode(call Call) (Event, error) {
	p, err := decode[openCodePayload](call.Payload)
	e := Event{
		Session:     board.Session{Client: "opencode", ID: p.Session, Parent: p.Parent, PID: p.PID},
		Dir:         p.Cwd,
		Prompt:      p.Prompt,
		AdviseLate:  true,
		CanContinue: p.CanContinue,
		encode:      encodeGeneric,
	}
	if err != nil {
		return e, err
	}
	e, err = vocabulary{
		moments: map[string]Moment{
			"session.start": SessionStart, "chat.message": Prompt, "session.idle": TurnEnd, "session.end": SessionEnd,
			"tool.execute.before": BeforeTool, "tool.execute.after": AfterTool,
		},
		tools: map[string]kind{"edit": edits, "multiedit": edits, "write": edits, "apply_patch": edits, "patch": edits, "bash": runs, "shell": runs},
	}.complete(e, cmp.Or(p.Event, "tool.execute.before"), p.Tool, p.Input)
	if e.Moment == SessionStart && p.Parent != "" {
		e.Moment = SubagentStart
	}
	return e, err
}
