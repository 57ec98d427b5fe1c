package client

import (
	"cmp"

	"github.com/git-dibs/git-dibs/lease/board"
)

// vsCodePayload follows VS Code's documentation and source. Its agent has no hooks of
// its own: it runs those of Claude Code and of Copilot CLI, whatever their matchers.
type vsCodePayload struct {
	commonPayload
	Transcript string `json:"transcript_path"` // which a sub-agent lacks
}

type vsCodeReply struct {
	Specific vsCodeOutput `json:"hookSpecificOutput,omitzero"`
	Warning  string       `json:"systemMessage,omitempty"`
}

type vsCodeOutput struct {
	claudeOutput
	stop
}

func vsCode(call Call) (Event, error) {
	p, err := decode[vsCodePayload](call.Payload)
	e, toolErr := vocabulary{
		moments: map[string]Moment{
			"SessionStart": SessionStart, "UserPromptSubmit": Prompt, "Stop": TurnEnd,
			"PreToolUse": BeforeTool, "PostToolUse": AfterTool, "SubagentStart": SubagentStart,
		},
		tools: map[string]kind{
			"create_file": edits, "replace_string_in_file": edits, "multi_replace_string_in_file": edits,
			"insert_edit_into_file": edits, "edit_notebook_file": edits, "apply_patch": edits, "run_in_terminal": runs,
		},
	}.complete(Event{
		Session:     board.Session{Client: "vscode", ID: p.Session},
		Dir:         p.Cwd,
		Prompt:      p.Prompt,
		CanContinue: !p.Continued,
		encode:      p.encode,
	}, p.Event, p.Tool, p.Input)
	// A sub-agent may have an id of its own, and names no parent.
	e.Session.Unsure = e.Moment != SessionStart && e.Moment != TurnEnd && (e.Moment != Prompt || p.Transcript == "")
	e.EndsSubagents = p.Event == "SubagentStop" || e.Moment == TurnEnd
	e.Anonymous = p.Tool == "runSubagent" || callsDibs(p.Tool, e.Tool)
	return e, cmp.Or(err, toolErr)
}

func (p vsCodePayload) encode(r Reply) []byte {
	reply := vsCodeReply{Warning: r.Warning}
	if r != (Reply{Warning: r.Warning}) {
		reply.Specific = vsCodeOutput{claudeOutput{p.Event, decide(r)}, stopWith("block", r.Continue)}
	}
	return jsonLine(reply)
}
