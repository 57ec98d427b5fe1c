package client

import "encoding/json"

// commonPayload has the fields that most clients have copied from Claude Code.
type commonPayload struct {
	Event     string          `json:"hook_event_name"`
	Session   string          `json:"session_id"`
	Cwd       string          `json:"cwd"`
	Tool      string          `json:"tool_name"`
	Input     json.RawMessage `json:"tool_input"`
	Prompt    string          `json:"prompt"`
	Continued bool            `json:"stop_hook_active"` // a hook has just kept the turn going
}

// A stop is the part of a reply that keeps a turn going, or that denies a tool in Gemini CLI.
type stop struct {
	Verdict string `json:"decision,omitempty"`
	Why     string `json:"reason,omitempty"`
}

func stopWith(verdict, why string) stop {
	if why == "" {
		return stop{}
	}
	return stop{verdict, why}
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
