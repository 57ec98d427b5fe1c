package client

import "cmp"

// qwen uses Claude Code's format, with tools of its own.
func qwen(call Call) (Event, error) {
	p, err := decode[claudePayload](call.Payload)
	e, toolErr := p.event("qwen", map[string]kind{
		"edit": edits, "write_file": edits, "notebook_edit": edits, "run_shell_command": runs, "monitor": runs,
	})
	if e.Moment == Prompt && p.Prompt == "" {
		e = Event{} // it submits each tool's result as an empty prompt
	}
	// It ignores context before a tool.
	e.AdviseLate, e.Listens = true, e.Listens && e.Moment != BeforeTool
	return e, cmp.Or(err, toolErr)
}
