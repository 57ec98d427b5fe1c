package webhook

import (
	"fmt"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// A message is the body of one post.
type message struct {
	lease.Event
	Repository string `json:"repository"`
	Omitted    int    `json:"omitted,omitempty"` // events left out beside this one, to avoid a flood
	Text       string `json:"text"`

	last bool // no more will be posted this minute
}

func notable(e lease.Event) bool {
	d := e.Details
	if e.Kind == lease.EventRelease && d.Lease != nil {
		// Handing another agent's lease to someone is a forced release too.
		return d.Cause == lease.Forced || d.To != "" && d.Lease.Agent != e.Agent
	}
	return e.Kind == lease.EventDeny || e.Kind == lease.EventViolation
}

// line returns the message as one sentence for a chat room.
func (m message) line() string {
	d := m.Details
	s := harmless(m.Repository) + ": " + harmless(m.Agent)
	switch {
	case d.Lease != nil:
		s += fmt.Sprintf(" forced the release of %s, held by %s", paths(d.Lease.Patterns), harmless(d.Lease.Agent))
	case m.Kind == lease.EventViolation:
		s += fmt.Sprintf(" committed %s in %.7s, though %s holds it", paths(d.Patterns), harmless(d.Commit), harmless(d.Holder))
	default:
		s += " was denied " + denied(d)
	}
	if d.Reason != "" {
		s += fmt.Sprintf(" (wanted for: %s)", harmless(d.Reason))
	}
	if m.Omitted > 0 {
		s += fmt.Sprintf("; `git dibs log` has %d more", m.Omitted)
	}
	if m.last {
		s += "; no more will be posted this minute"
	}
	return s
}

// denied words a denial as the log does, from details that are fit for a chat room.
func denied(d lease.Details) string {
	fit := lease.Details{Holder: harmless(d.Holder), Cause: lease.Cause(harmless(string(d.Cause)))}
	if len(d.Patterns) > 0 {
		fit.Patterns = []string{paths(d.Patterns)}
	}
	return prose.Person.Event(lease.Event{Kind: lease.EventDeny, Details: fit})
}

// paths formats patterns as code, or a chat service would read a glob's stars as bold type.
func paths(patterns []string) string { return "`" + harmless(prose.List(patterns)) + "`" }

// harmless keeps an agent's words from paging people or posing as a link. The
// services share no way to escape, so it swaps in characters that only look
// like those of @everyone, <!channel>, <users/all>, &#64; and [text](url).
func harmless(text string) string {
	const most = 200
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return strings.NewReplacer("@", "＠", "<", "‹", ">", "›", "&", "＆", "`", "'", "](", "] (").Replace(prose.Line(text))
}
