package client

import (
	"cmp"
	"encoding/json"

	"github.com/git-dibs/git-dibs/lease/board"
)

// claudePayload is Claude Code's envelope, which other clients have taken up.
type claudePayload struct {
	Event   string          `json:"hook_event_name"`
	Session string          `json:"session_id"`
	Agent   string          `json:"agent_id"`
	Cwd     string          `json:"cwd"`
	Tool    string          `json:"tool_name"`
	Input   json.RawMessage `json:"tool_input"`
	Source  string          `json:"source"`
	Reason  string          `json:"reason"`

	// These give away the clients that also run Claude Code's hooks.
	Timestamp     json.RawMessage `json:"timestamp"`
	CursorVersion string          `json:"cursor_version"`
}

type claudeReply struct {
	Specific claudeOutput `json:"hookSpecificOutput,omitzero"`
	Warning  string       `json:"systemMessage,omitempty"`
}

type claudeOutput struct {
	Event string `json:"hookEventName,omitempty"`
	decision
}

// A decision is the part of a reply that Claude Code and Copilot share.
type decision struct {
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

func decide(r Reply) decision {
	if r.Deny != "" {
		return decision{Decision: "deny", Reason: r.Deny}
	}
	return decision{Context: r.Context}
}

func claude(call Call) (Event, error) {
	p, err := decode[claudePayload](call.Payload)
	switch {
	case p.CursorVersion != "":
		return cursor(call)
	case p.Timestamp != nil && call.Getenv("COPILOT_CLI") != "":
		// The variable alone could be inherited, by a Claude Code started from Copilot's shell.
		return copilotAsClaude(p)
	}
	e, toolErr := p.event("claude")
	return e, cmp.Or(err, toolErr)
}

func (p claudePayload) event(client string) (e Event, err error) {
	p.Event = cmp.Or(p.Event, "PreToolUse")
	e = Event{
		Session:   board.Session{Client: client, ID: p.Session, Sub: p.Agent},
		Dir:       p.Cwd,
		Continues: p.Source == "clear" || p.Reason == "clear",
		Forgot:    p.Source == "compact" || p.Source == "resume",
		encode:    func(r Reply) []byte { return line(p.reply(r)) },
	}
	switch p.Event {
	case "SessionStart":
		e.Moment, e.Listens = SessionStart, true
	case "UserPromptSubmit":
		e.Moment, e.Listens = Prompt, true
	case "PreToolUse":
		e.Moment, e.Listens = BeforeTool, true
		e.Tool, err = readTool(claudeKind(p.Tool), p.Input)
	case "PostToolUse", "PostToolUseFailure":
		e.Moment, e.Listens = AfterTool, true
	case "SubagentStart":
		e.Moment = SubagentStart
	case "SubagentStop":
		if p.Agent != "" { // else it would end the parent's turn
			e.Moment = TurnEnd
		}
	case "Stop":
		e.Moment = TurnEnd
	case "SessionEnd":
		e.Moment = SessionEnd
	}
	return e, err
}

func (p claudePayload) reply(r Reply) claudeReply {
	reply := claudeReply{Warning: r.Warning}
	if d := decide(r); d != (decision{}) {
		reply.Specific = claudeOutput{cmp.Or(p.Event, "PreToolUse"), d}
	}
	return reply
}

func claudeKind(tool string) kind {
	switch tool {
	case "Edit", "MultiEdit", "Write", "NotebookEdit", "apply_patch":
		return edits
	case "Bash":
		return runs
	}
	return other
}
