package client

import (
	"cmp"
	"strings"
)

// codex uses Claude Code's format. Its payload does not say in which folder a
// shell command runs, so relative paths are resolved from the session's folder.
func codex(call Call) (Event, error) {
	p, err := decode[claudePayload](call.Payload)
	e, toolErr := p.event("codex", claudeTools())
	// These tools name a sub-agent by its task, which its own hooks never mention.
	stops := strings.HasSuffix(p.Tool, "interrupt_agent") || strings.HasSuffix(p.Tool, "close_agent")
	e.EndsSubagents = e.Moment == AfterTool && stops
	return e, cmp.Or(err, toolErr)
}
