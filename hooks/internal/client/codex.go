package client

import "cmp"

// codex uses Claude Code's format. Its payload does not say in which folder a
// shell command runs, so relative paths are resolved from the session's folder.
func codex(call Call) (Event, error) {
	p, err := decode[claudePayload](call.Payload)
	e, toolErr := p.event("codex")
	return e, cmp.Or(err, toolErr)
}
