package prose

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

// A Voice words values for one kind of reader.
type Voice int

const (
	// Person is for a terminal.
	Person Voice = iota
	// Model is for a prompt. It quotes what other agents wrote, so that their
	// words cannot be mistaken for those of dibs.
	Model
)

// Said renders, on one line, text that an agent wrote.
func (v Voice) Said(text string) string {
	if v == Model {
		return strconv.Quote(text)
	}
	return Line(text)
}

// Patterns is [List] for a lease's patterns, among which there may be resources.
func Patterns(patterns []string) string {
	names := make([]string, len(patterns))
	for i, p := range patterns {
		names[i] = patternName(p)
	}
	return List(names)
}

func patternName(pattern string) string {
	if r, ok := lease.ResourceOf(pattern); ok {
		return "resource " + r.String()
	}
	return pattern
}

// Holder names a lease's agent, with the reason it gave.
func (v Voice) Holder(l lease.Lease) string {
	if l.ByPerson {
		l.Agent = "the person in " + l.Agent
	}
	switch {
	case l.Reason != "":
		return fmt.Sprintf("%s (%s)", Line(l.Agent), v.Said(l.Reason))
	case l.Automatic:
		return Line(l.Agent) + " (editing it)"
	}
	return Line(l.Agent)
}

// Conflict says who stands in the way, and for how long.
func (v Voice) Conflict(c lease.Conflict, now time.Time) string {
	if _, ok := lease.ResourceOf(c.Pattern); ok {
		name := patternName(c.Example) // the member, if a pool was asked for
		c.Pattern, c.Through, c.Example = name, name, name
	}
	verb, end := "is held by", ", "+Span(c.Holder.ExpiresAt.Sub(now))+" left"
	switch {
	case c.Holder.Status == lease.Waiting:
		verb, end = "is awaited by", ", who is ahead in the queue"
	case c.Holder.ByRun:
		end = ", until its command ends"
	case c.Holder.WhenMerged:
		end = ", until " + Line(c.Holder.Branch) + " is merged"
	}
	s := fmt.Sprintf("%s %s %s", Line(c.Pattern), verb, v.Holder(c.Holder))
	if c.Through != c.Pattern {
		s += " through " + Line(c.Through)
	}
	if c.Example != c.Pattern && c.Example != c.Through && c.Through != c.Pattern {
		s += " (both cover " + Line(c.Example) + ")"
	}
	return s + end
}

// Unmerged says who has changed a path, where, and how to see the change.
func (v Voice) Unmerged(u lease.Unmerged) string {
	return fmt.Sprintf("%s has changes by %s that this worktree lacks: %s", Line(u.Path), Line(u.Agent), Whereabouts(u))
}

// Whereabouts says where a change is, and how to see it.
func Whereabouts(u lease.Unmerged) (s string) {
	switch {
	case u.Trunk:
		s = "already on " + Line(u.Branch)
	case u.State == lease.Uncommitted || u.Branch == "":
		s = fmt.Sprintf("%s in %s", u.State, Line(u.Worktree))
	default:
		s = "committed on " + Line(u.Branch)
	}
	if u.Lines != "" && strings.ContainsAny(u.Lines[:1], "0123456789") {
		s += ", lines " + Line(u.Lines)
	} else if u.Lines != "" {
		s += ", " + Line(u.Lines)
	}
	if u.Command != "" {
		s += "; see: " + Line(u.Command)
	}
	return s
}

// Loss tells an agent what became of its lease.
func (v Voice) Loss(l lease.Loss) string {
	s := "your lease on " + Patterns(l.Lease.Patterns)
	switch {
	case l.Cause == lease.TimedOut:
		s += " expired"
	case l.Cause == lease.Outrun:
		s += " was lost to a claim on another machine"
	case l.Cause == lease.RivalsEnded:
		s += " ended with your group of rivals"
	case l.By != "":
		s += " was released by force by " + Line(l.By)
	default:
		s += " was released by force"
	}
	if len(l.Holders) == 0 {
		return s + "; no one else holds it now"
	}
	c := l.Holders[0]
	return fmt.Sprintf("%s; %s now holds %s", s, v.Holder(c.Holder), Line(patternName(c.Through)))
}

// Waiter tells a holder that someone wants its paths.
func (v Voice) Waiter(w lease.Lease) string {
	return fmt.Sprintf("%s is waiting for %s: release it when you are done", v.Holder(w), Patterns(w.Patterns))
}

// Note renders a note under its author's name.
func (v Voice) Note(n lease.Note) string {
	to := "everyone"
	if n.To != "" {
		to = Line(n.To)
	}
	message := v.Said(n.Message)
	if v == Person {
		message = strings.ReplaceAll(Block(n.Message), "\n", "\n    ")
	}
	return fmt.Sprintf("%s to %s: %s", Line(n.From), to, message)
}
