package client

import (
	"cmp"
	"strings"

	"github.com/git-dibs/git-dibs/lease/board"
)

// cursorPayload follows Cursor's documentation. No real payload has been seen.
type cursorPayload struct {
	commonPayload
	Conversation string   `json:"conversation_id"`
	Roots        []string `json:"workspace_roots"`
	Loops        int      `json:"loop_count"` // how often a hook has kept this turn going
	Status       string   `json:"status"`
}

type cursorReply struct {
	Permission string `json:"permission,omitempty"`
	Agent      string `json:"agent_message,omitempty"`
	User       string `json:"user_message,omitempty"`
	Context    string `json:"additional_context,omitempty"`
	Continue   bool   `json:"continue,omitempty"`
	Followup   string `json:"followup_message,omitempty"`
}

func cursor(call Call) (Event, error) {
	p, err := decode[cursorPayload](call.Payload)
	e := Event{
		Session:     board.Session{Client: "cursor", ID: cmp.Or(p.Conversation, p.Session)},
		Dir:         p.Cwd,
		Prompt:      p.Prompt,
		AdviseLate:  true,
		CanContinue: p.Loops == 0 && !p.Continued && p.Status != "aborted" && p.Status != "error",
		// Cursor takes output that is not JSON for a refusal, so there is always some.
		alwaysReplies: true,
		encode:        p.encode,
	}
	if err != nil {
		return e, err
	}
	if e.Dir == "" && len(p.Roots) > 0 {
		e.Dir = p.Roots[0]
	}
	// When Cursor runs Claude Code's hooks it may use Claude Code's names, so both
	// clients' names are accepted, and events in any letter case.
	v := vocabulary{
		moments: map[string]Moment{
			"sessionstart": SessionStart, "beforesubmitprompt": Prompt, "userpromptsubmit": Prompt, "stop": TurnEnd, "sessionend": SessionEnd,
			"pretooluse": BeforeTool, "posttooluse": AfterTool,
			"subagentstart": SubagentStart,
		},
		tools: claudeTools(),
	}
	v.tools["Shell"], v.tools["Delete"] = runs, deletes
	event := strings.ToLower(cmp.Or(p.Event, "preToolUse"))
	e, err = v.complete(e, event, p.Tool, p.Input)
	// A sub-agent's tools come under an id of its own, and its start and stop under its
	// parent's. Nothing joins the two, but only a chat has prompts and turns.
	e.Session.Unsure = e.Moment != SessionStart && e.Moment != Prompt && e.Moment != TurnEnd && e.Moment != SessionEnd
	e.EndsSubagents = event == "subagentstop" || e.Moment == TurnEnd
	e.Anonymous = e.Moment == SubagentStart || p.Tool == "Task" || isOurs(p.Tool)
	e.Listens = e.Listens && e.Moment != Prompt // the reply to a prompt cannot carry context
	return e, err
}

func (p cursorPayload) encode(r Reply) []byte {
	if r.Deny != "" {
		return jsonLine(cursorReply{Permission: "deny", Agent: r.Deny, User: r.Deny})
	}
	return jsonLine(cursorReply{User: r.Warning, Context: r.Context, Followup: r.Continue, Continue: p.Event == "beforeSubmitPrompt"})
}
