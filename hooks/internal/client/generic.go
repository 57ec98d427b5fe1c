package client

import (
	"errors"
	"fmt"

	"github.com/git-dibs/git-dibs/lease/board"
)

// neutralPayload is dibs's own form, for a client that can be made to send it.
// It is promised in docs/clients.md.
type neutralPayload struct {
	Event   string `json:"event"`
	Session string `json:"session"`
	Parent  string `json:"parent"`
	PID     int    `json:"pid"`
	Cwd     string `json:"cwd"`
	Prompt  string `json:"prompt"`
	Resumed bool   `json:"resumed"`

	Writes   []string `json:"writes"`
	Deletes  []string `json:"deletes"`
	Command  string   `json:"command"`
	ReadOnly bool     `json:"read_only"`

	CanContinue bool `json:"can_continue"`
}

type neutralReply struct {
	Deny     string `json:"deny,omitempty"`
	Context  string `json:"context,omitempty"`
	Warning  string `json:"warning,omitempty"`
	Continue string `json:"continue,omitempty"`
}

func encodeNeutral(r Reply) []byte { return jsonLine(neutralReply(r)) }

func neutral(client string) Adapter {
	return func(call Call) (Event, error) {
		p, err := decode[neutralPayload](call.Payload)
		e := Event{
			Session:       board.Session{Client: client, ID: p.Session, Parent: p.Parent, PID: p.PID},
			Dir:           p.Cwd,
			Prompt:        p.Prompt,
			Forgot:        p.Resumed,
			AdviseLate:    true,
			CanContinue:   p.CanContinue,
			alwaysReplies: true,
			encode:        encodeNeutral,
		}
		if err != nil {
			return e, err
		}
		moment, err := p.moment()
		if moment == BeforeTool || moment == AfterTool {
			e.Tool = p.tool()
		}
		return e.at(moment), err
	}
}

func (p neutralPayload) moment() (Moment, error) {
	moment, known := map[string]Moment{
		"session_start": SessionStart, "prompt": Prompt, "before_tool": BeforeTool, "after_tool": AfterTool,
		"turn_end": TurnEnd, "session_end": SessionEnd,
	}[p.Event]
	switch {
	case !known:
		return 0, fmt.Errorf("the hook's input has the unknown event %q", p.Event)
	case p.Session == "":
		return 0, errors.New(`the hook's input has no "session"`)
	case moment == SessionStart && p.Parent != "":
		return SubagentStart, nil
	}
	return moment, nil
}

func (p neutralPayload) tool() Tool {
	tool := Tool{Command: p.Command, CanWrite: !p.ReadOnly}
	for _, path := range p.Writes {
		tool.Writes = append(tool.Writes, board.Write{Path: path})
	}
	for _, path := range p.Deletes {
		tool.Writes = append(tool.Writes, board.Write{Path: path, Entry: true})
	}
	return tool
}
