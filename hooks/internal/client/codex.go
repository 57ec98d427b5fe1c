package client

import "cmp"

// codex speaks as Claude Code does. It leaves a shell call's own folder out of
// the payload, so relative paths are taken from the session's.
func codex(call Call) (Event, error) {
	p, err := decode[claudePayload](call.Payload)
	e, toolErr := p.event("codex")
	return e, cmp.Or(err, toolErr)
}
