package install

import (
	"fmt"
	"strings"
)

func (c client) invocation(e event) string {
	if c.name == "copilot" { // whose payloads do not name their event
		return fmt.Sprintf("%s hook copilot --event %s", program, e.name)
	}
	return program + " hook " + c.name
}

// command always exits 0, and leaves a denial to the JSON on stdout: clients
// would take the exit code of a crash or of a missing program for a refusal.
func (c client) command(e event) string {
	return fmt.Sprintf("command -v %s >/dev/null && %s || true", program, c.invocation(e))
}

// entry is what goes into the event's list in the client's settings.
func (c client) entry(e event, command string) []byte {
	// Long enough for a claim that has to reach a remote.
	seconds := 15
	if strings.EqualFold(e.name, "SessionEnd") {
		seconds = 3 // the most that Codex accepts
	}
	switch c.name {
	case "copilot":
		powerShell := fmt.Sprintf("if (Get-Command %s -ErrorAction Ignore) { %s }; exit 0", program, c.invocation(e))
		return compactJSON(handler{Type: "command", Bash: command, PowerShell: powerShell, TimeoutSec: seconds})
	case "cursor":
		return compactJSON(handler{Command: command, Matcher: e.matcher, Timeout: seconds})
	case "gemini":
		seconds *= 1000
	}
	return compactJSON(group{e.matcher, []handler{{Type: "command", Command: command, Timeout: seconds}}})
}
