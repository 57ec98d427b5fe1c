package client

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/git-dibs/git-dibs/lease/board"
)

// genericPayload is dibs's own form, for a client that can be made to send it.
// It is promised in docs/clients.md.
type genericPayload struct {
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
	Shell    string   `json:"shell"`
	ReadOnly bool     `json:"read_only"`

	CanContinue bool `json:"can_continue"`
}

type genericReply struct {
	Deny     string `json:"deny,omitempty"`
	Context  string `json:"context,omitempty"`
	Warning  string `json:"warning,omitempty"`
	Continue string `json:"continue,omitempty"`
}

func encodeGeneric(r Reply) []byte { return jsonLine(genericReply(r)) }

func generic(client string) Adapter {
	return func(call Call) (Event, error) {
		p, err := decode[genericPayload](call.Payload)
		e := Event{
			Session:       board.Session{Client: client, ID: p.Session, Parent: p.Parent, PID: p.PID},
			Dir:           p.Cwd,
			Prompt:        p.Prompt,
			Forgot:        p.Resumed,
			AdviseLate:    true,
			CanContinue:   p.CanContinue,
			alwaysReplies: true,
			encode:        encodeGeneric,
		}
		if err != nil {
			return e, err
		}
		moment, err := p.moment()
		if moment == BeforeTool || moment == AfterTool {
			e.Tool = p.tool()
		}
		return e.at(moment), cmp.Or(err, p.flaw(call.Payload))
	}
}

func (p genericPayload) moment() (Moment, error) {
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

// flaw names what was left out of account. The rest of the payload still counts.
func (p genericPayload) flaw(payload []byte) error {
	strict := json.NewDecoder(bytes.NewReader(withoutMark(payload)))
	strict.DisallowUnknownFields()
	switch err := strict.Decode(new(genericPayload)); {
	case err != nil:
		return fmt.Errorf("part of the hook's input: %w", err)
	case slices.Contains(p.Writes, "") || slices.Contains(p.Deletes, ""):
		return errors.New("the hook's input has an empty path")
	case !slices.Contains([]string{"", "bash", "zsh", "powershell"}, p.Shell):
		return fmt.Errorf("the hook's input has the unknown shell %q", p.Shell)
	}
	return nil
}

func (p genericPayload) tool() Tool {
	tool := Tool{Command: p.Command, Shell: p.Shell, CanWrite: !p.ReadOnly}
	for _, path := range p.Writes {
		tool.Writes = append(tool.Writes, board.Write{Path: path})
	}
	for _, path := range p.Deletes {
		tool.Writes = append(tool.Writes, board.Write{Path: path, Entry: true})
	}
	tool.Writes = slices.DeleteFunc(tool.Writes, func(w board.Write) bool { return w.Path == "" })
	return tool
}
