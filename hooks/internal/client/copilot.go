package client

import (
	"cmp"
	"encoding/json"

	"github.com/git-dibs/git-dibs/lease/board"
)

type copilotPayload struct {
	Session string          `json:"sessionId"`
	Agent   string          `json:"agentId"`
	Parent  string          `json:"parentAgentId"`
	Cwd     string          `json:"cwd"`
	Tool    string          `json:"toolName"`
	Input   json.RawMessage `json:"toolArgs"`
	Source  string          `json:"source"`
}

// copilot has no way to show the person a warning, which is left to doctor.
func copilot(call Call) (Event, error) {
	p, err := decode[copilotPayload](call.Payload)
	e := Event{
		Session: board.Session{Client: "copilot", ID: p.Session},
		Dir:     p.Cwd,
		Forgot:  p.Source == "resume",
		encode:  func(r Reply) []byte { return line(decide(r)) },
	}
	if err != nil {
		return e, err
	}
	if p.Parent != "" {
		// A sub-agent's start and stop come under its parent's sessionId.
		e.Session.ID, e.Session.Parent = cmp.Or(p.Agent, p.Session), p.Parent
	}
	switch cmp.Or(call.Event, "preToolUse") {
	case "sessionStart":
		e.Moment, e.Listens = SessionStart, true
	case "userPromptSubmitted":
		e.Moment, e.Listens = Prompt, true
	case "preToolUse":
		e.Moment, e.Listens = BeforeTool, true
		e.Tool, err = readTool(copilotKind(p.Tool), p.Input)
	case "postToolUse":
		e.Moment, e.Listens = AfterTool, true
	case "subagentStart":
		e.Moment = SubagentStart
	case "subagentStop":
		if p.Parent != "" { // else it would end the parent's turn
			e.Moment = TurnEnd
		}
	case "agentStop":
		e.Moment = TurnEnd
	case "sessionEnd":
		e.Moment = SessionEnd
	}
	return e, err
}

func copilotKind(tool string) kind {
	switch tool {
	case "edit", "create", "apply_patch", "str_replace_editor":
		return edits
	case "bash":
		return runs
	}
	return other
}

// copilotAsClaude reads what Copilot sends to the hooks in Claude Code's settings.
func copilotAsClaude(p claudePayload) (Event, error) {
	e, err := p.event("copilot")
	e.encode = func(r Reply) []byte {
		return line(struct {
			decision
			claudeReply
		}{decide(r), p.reply(r)})
	}
	return e, err
}
