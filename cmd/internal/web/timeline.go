package web

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

const (
	// timelineLength is how far the timeline goes back.
	timelineLength = time.Hour
	// maxContested is how many contested paths are ranked.
	maxContested = 6
	// ongoing is the end of a span that has none yet.
	ongoing = 1<<53 - 1 // the largest whole number that JavaScript keeps
)

// A lane is one agent's row of the timeline.
type lane struct {
	Agent  string  `json:"agent"`
	Leases []span  `json:"holds"`
	Waits  []span  `json:"waits"`
	Marks  []entry `json:"marks"` // denials, violations and forced releases
}

// A span is a time for which some patterns were held or waited for. Spans may overlap.
type span struct {
	From     int64    `json:"from"`
	Until    int64    `json:"until"`
	Patterns []string `json:"patterns"`
	Hold     bool     `json:"hold,omitempty"`
}

func spanOf(l lease.Lease, until int64) span {
	return span{l.CreatedAt.UnixMilli(), until, each(l.Patterns, prose.Line), l.WhenMerged}
}

// lanes returns a lane for each agent that has something to show, in the order
// of the snapshot's agents.
func lanes(s board.Snapshot) []*lane {
	byName := map[string]*lane{}
	of := func(agent string) *lane {
		if byName[agent] == nil {
			byName[agent] = &lane{Agent: prose.Line(agent), Leases: []span{}, Waits: []span{}, Marks: []entry{}}
		}
		return byName[agent]
	}
	addLease := func(l lease.Lease, until int64) {
		of(l.Agent).Leases = append(of(l.Agent).Leases, spanOf(l, until))
	}
	addWait := func(l lease.Lease, until int64) {
		of(l.Agent).Waits = append(of(l.Agent).Waits, spanOf(l, until))
	}
	for i, e := range s.Events {
		if s.At.Sub(e.At) > timelineLength {
			continue
		}
		l := e.Details.Lease
		if e.Kind == lease.EventDeny || e.Kind == lease.EventViolation || e.Details.Cause == lease.Forced {
			of(e.Agent).Marks = append(of(e.Agent).Marks, eventEntry(e))
		}
		switch {
		case l == nil:
		case e.Kind == lease.EventRelease:
			addLease(*l, e.At.UnixMilli())
		case e.Kind == lease.EventExpire && s.At.Sub(l.ExpiresAt) <= timelineLength: // the event can be much later than the expiry
			addLease(*l, l.ExpiresAt.UnixMilli())
		case e.Kind == lease.EventWait && !slices.ContainsFunc(s.Waiting, func(w board.Waiter) bool { return w.ID == l.ID }):
			addWait(*l, endOfWait(e, s.Events[i+1:]).UnixMilli())
		}
	}
	for _, l := range s.Leases {
		addLease(l, ongoing)
	}
	for _, w := range s.Waiting {
		addWait(w.Lease, ongoing)
	}

	ordered := []*lane{}
	for _, a := range s.Agents {
		if l := byName[a.Name]; l != nil {
			ordered = append(ordered, l)
		}
	}
	return ordered
}

// endOfWait returns when a waiter was granted its paths, or gave up. One that
// was interrupted left no event, and so is shown with no length.
func endOfWait(wait lease.Event, later []lease.Event) time.Time {
	wanted := func(p string) bool { return slices.Contains(wait.Details.Lease.Patterns, p) }
	for _, e := range later {
		switch d := e.Details; {
		case e.Agent != wait.Agent:
		case e.Kind == lease.EventDeny && slices.ContainsFunc(d.Patterns, wanted),
			e.Kind == lease.EventClaim && d.Lease != nil && slices.ContainsFunc(d.Lease.Patterns, wanted):
			return e.At
		case e.Kind == lease.EventWait:
			return wait.At
		}
	}
	return wait.At
}

// A contestedPath is a path, and how often it has stopped someone.
type contestedPath struct {
	Path   string   `json:"path"`
	Times  int      `json:"times"`
	Agents []string `json:"agents"` // those that wanted it or held it
}

func contested(s board.Snapshot) []contestedPath {
	byPath := map[string]contestedPath{}
	for _, e := range s.Events {
		d := e.Details
		if d.Holder == "" || d.Path == "" || s.At.Sub(e.At) > timelineLength {
			continue
		}
		c := byPath[d.Path]
		c.Path, c.Times = prose.Line(d.Path), c.Times+1
		for _, name := range []string{prose.Line(d.Holder), prose.Line(e.Agent)} {
			if !slices.Contains(c.Agents, name) {
				c.Agents = append(c.Agents, name)
			}
		}
		byPath[d.Path] = c
	}
	ranked := slices.SortedFunc(maps.Values(byPath), func(a, b contestedPath) int {
		return cmp.Or(cmp.Compare(b.Times, a.Times), cmp.Compare(a.Path, b.Path))
	})
	return append([]contestedPath{}, ranked[:min(len(ranked), maxContested)]...)
}
