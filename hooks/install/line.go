package install

import (
	"cmp"
	"fmt"
	"strings"
)

// A line is the command that a client runs at an event. It always exits 0, and
// leaves a denial to the JSON on stdout: clients would take the exit code of a
// crash or of a missing program for a refusal.
type line struct {
	client client
	event  event
	prefix string // see pathPrefix
}

func (l line) invocation() string {
	if l.client.name == "copilot" { // whose payloads do not name their event
		return fmt.Sprintf("%s hook copilot --event %s", program, l.event.name)
	}
	return program + " hook " + l.client.name
}

const isFound = "command -v " + program + " >/dev/null"

// plain is the line for sh, where nothing is needed before or after it.
func (l line) plain() string { return isFound + " && " + l.invocation() + " || true" }

// released is the line as the first release wrote it.
func (l line) released() string { return l.prefix + l.plain() }

// wrote reports whether dibs wrote command for this client and event, in any release.
func (l line) wrote(command string) bool {
	return strings.HasSuffix(command, l.plain()) ||
		strings.HasPrefix(command, eitherShellStart) && strings.Contains(command, l.invocation())
}

// sh is the line for a POSIX shell. Cursor, which also runs Claude Code's hooks,
// may take no output for a refusal, so it gets {} if the program gives none.
func (l line) sh() string {
	start := cmp.Or(l.prefix, pathFallback)
	reply := func(fallback string) string {
		return fmt.Sprintf(`%sreply=; %s && reply=$(%s); [ "$reply" ] || %s; printf %%s "$reply"`, start, isFound, l.invocation(), fallback)
	}
	switch l.client.name {
	case "cursor":
		return reply("reply={}")
	case "claude":
		return reply(`[ ! "$CURSOR_PROJECT_DIR$CURSOR_VERSION" ] || reply={}`)
	}
	return start + l.plain()
}

// powerShell is the line for PowerShell 5.1 and later. It lets the program read and
// write the client's pipes itself where it can, since PowerShell recodes what it passes on.
func (l line) powerShell() string {
	var start string
	if l.prefix != "" {
		start = powerShellPathPrefix
	}
	piped := fmt.Sprintf("try { if ($payload) { $payload | %s } else { %[1]s } } catch {}", l.invocation())
	switch l.client.name {
	case "cursor":
		return start + piped + `; if ($LASTEXITCODE -notin 0,2) { "{}" }; exit 0`
	case "claude":
		return start + piped + `; if ($LASTEXITCODE -notin 0,2 -and "$env:CURSOR_PROJECT_DIR$env:CURSOR_VERSION") { "{}" }; exit 0`
	}
	return fmt.Sprintf("%sif (Get-Command %s -ErrorAction Ignore) { %s }; exit 0", start, program, l.invocation())
}

const eitherShellStart = `set payload; set _ \''; `

// eitherShell is one line for both, where a file has no place for a second:
//
//	set payload; set _ \''; POWERSHELL; exit 0; '\'; eval 'SH'
//
// A backslash escapes a quote in sh only. So sh takes the PowerShell for a string,
// while PowerShell runs it, and exits before the eval. Cursor hands its payload to the
// first command on Windows, where "set" stores it, and elsewhere, as a here-document, to the last.
func (l line) eitherShell() string {
	// Gemini CLI would paste PATH into the line, with any quote that it holds.
	sh := strings.ReplaceAll(l.sh(), `"$PATH"`, `"${PATH-}"`)
	return eitherShellStart + l.powerShell() + `; '\'; eval ` + quoteForEitherShell(sh)
}

// quoteForEitherShell quotes s for sh, in a way that PowerShell can parse too.
// To PowerShell a curly quote is a quote.
func quoteForEitherShell(s string) string {
	for quote := range strings.SplitSeq("'‘’‚‛", "") {
		s = strings.ReplaceAll(s, quote, `'"`+quote+`"'`)
	}
	return "'" + s + "'"
}

// handler puts the line into the fields that the client reads.
func (l line) handler() handler {
	// Long enough for a claim that has to reach a remote.
	seconds := 15
	if strings.EqualFold(l.event.name, "SessionEnd") || l.event.name == "Interrupt" {
		seconds = 3 // the most that Codex accepts
	}
	switch l.client.name {
	case "copilot":
		return handler{Type: "command", Bash: l.sh(), PowerShell: l.powerShell(), TimeoutSec: seconds}
	case "codex":
		return handler{Type: "command", Command: l.sh(), CommandWindows: l.powerShell(), Timeout: seconds}
	case "cursor":
		return handler{Command: l.eitherShell(), Matcher: l.event.matcher, Timeout: seconds}
	case "gemini":
		seconds *= 1000
	}
	return handler{Type: "command", Command: l.eitherShell(), Timeout: seconds}
}

// entry is what goes into the event's list in the client's settings.
func (l line) entry() []byte {
	if l.client.name == "copilot" || l.client.name == "cursor" {
		return compactJSON(l.handler())
	}
	return compactJSON(group{l.event.matcher, []handler{l.handler()}})
}
