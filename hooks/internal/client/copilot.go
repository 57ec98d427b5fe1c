package client

import (
	"cmp"
	"encoding/json"

	"github.com/git-dibs/git-dibs/lease/board"
)

type copilotPayload struct {
	Session   string          `json:"sessionId"`
	Agent     string          `json:"agentId"`
	Parent    string          `json:"parentAgentId"`
	Cwd       string          `json:"cwd"`
	Tool      string          `json:"toolName"`
	Input     json.RawMessage `json:"toolArgs"`
	Prompt    string          `json:"prompt"`
	Source    string          `json:"source"`
	Continued bool            `json:"stop_hook_active"`
	FailedIn  string          `json:"errorContext"`
	// VS Code also runs Copilot's hooks, and only its payloads name their event.
	Event string `json:"hook_event_name"`
}

type copilotReply struct {
	decision
	stop
}

// copilot drops a reply's Warning, which Copilot cannot show. Doctor shows it instead.
func copilot(call Call) (Event, error) {
	p, err := decode[copilotPayload](call.Payload)
	if p.Event != "" && p.Session == "" {
		return vsCode(call)
	}
	e := Event{
		Session:     board.Session{Client: "copilot", ID: p.Session},
		Dir:         p.Cwd,
		Prompt:      p.Prompt,
		Forgot:      p.Source == "resume",
		CanContinue: !p.Continued,
		CutShort:    p.FailedIn == "model_call", // Copilot does not say whether it will try again
		encode:      func(r Reply) []byte { return jsonLine(copilotReply{decide(r), stopWith("block", r.Continue)}) },
	}
	if err != nil {
		return e, err
	}
	if p.Parent != "" {
		// A sub-agent's start and stop come under its parent's sessionId.
		e.Session.ID, e.Session.Parent = cmp.Or(p.Agent, p.Session), p.Parent
	}
	return vocabulary{
		moments: map[string]Moment{
			"sessionStart": SessionStart, "userPromptSubmitted": Prompt, "agentStop": TurnEnd, "sessionEnd": SessionEnd,
			"preToolUse": BeforeTool, "postToolUse": AfterTool,
			"subagentStart": SubagentStart, "subagentStop": turnEndIf(p.Parent != ""), "errorOccurred": turnEndIf(e.CutShort),
		},
		tools: map[string]kind{"edit": edits, "create": edits, "apply_patch": edits, "str_replace_editor": edits, "bash": runs, "powershell": runs},
	}.complete(e, cmp.Or(call.Event, "preToolUse"), p.Tool, p.Input)
}

// copilotAsClaude reads what Copilot sends to the hooks in Claude Code's settings.
func copilotAsClaude(p claudePayload) (Event, error) {
	e, err := p.event("copilot", claudeTools())
	e.encode = func(r Reply) []byte {
		return jsonLine(struct {
			decision
			claudeReply
		}{decide(r), p.reply(r)})
	}
	return e, err
}
