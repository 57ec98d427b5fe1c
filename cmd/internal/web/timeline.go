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
	// reach is how far the timeline goes back.
	reach = time.Hour
	// mostContested is how many contested paths are ranked.
	mostContested = 6
	// ongoing is the end of a span that has none yet.
	ongoing = 1<<53 - 1 // the largest whole number that JavaScript keeps
)

// A lane is one agent's row of the timeline.
type lane struct {
	Agent string  `json:"agent"`
	Holds []span  `json:"holds"`
	Waits []span  `json:"waits"`
	Marks []entry `json:"marks"` // denials, violations and forced releases
}

type span struct {
	From  int64  `json:"from"`
	Until int64  `json:"until"`
	Text  string `json:"text"`
	More  int    `json:"more,omitempty"` // others that overlap it, and are drawn with it
}

func spanOf(l lease.Lease, until int64) span {
	return span{From: l.CreatedAt.UnixMilli(), Until: until, Text: prose.List(l.Patterns)}
}

// lanes returns a lane for each agent that has something to show, in the order
// of the snapshot's agents.
func lanes(s board.Snapshot) []*lane {
	byName := map[string]*lane{}
	of := func(agent string) *lane {
		if byName[agent] == nil {
			byName[agent] = &lane{Agent: prose.Line(agent), Marks: []entry{}}
		}
		return byName[agent]
	}
	hold := func(l lease.Lease, until int64) {
		of(l.Agent).Holds = append(of(l.Agent).Holds, spanOf(l, until))
	}
	wait := func(l lease.Lease, until int64) {
		of(l.Agent).Waits = append(of(l.Agent).Waits, spanOf(l, until))
	}
	for i, e := range s.Events {
		if s.At.Sub(e.At) > reach {
			continue
		}
		l := e.Details.Lease
		if e.Kind == lease.EventDeny || e.Kind == lease.EventViolation || e.Details.Cause == lease.Forced {
			of(e.Agent).Marks = append(of(e.Agent).Marks, entry{At: e.At.UnixMilli(), Kind: string(e.Kind), Text: prose.Person.Event(e)})
		}
		switch {
		case l == nil:
		case e.Kind == lease.EventRelease:
			hold(*l, e.At.UnixMilli())
		case e.Kind == lease.EventExpire && s.At.Sub(l.ExpiresAt) <= reach: // it is journalled some time after
			hold(*l, l.ExpiresAt.UnixMilli())
		case e.Kind == lease.EventWait && !slices.ContainsFunc(s.Waiting, func(w board.Waiter) bool { return w.ID == l.ID }):
			wait(*l, endOfWait(e, s.Events[i+1:]).UnixMilli())
		}
	}
	for _, l := range s.Leases {
		hold(l, ongoing)
	}
	for _, w := range s.Waiting {
		wait(w.Lease, ongoing)
	}

	ordered := []*lane{}
	for _, a := range s.Agents {
		if l := byName[a.Name]; l != nil {
			l.Holds, l.Waits = merge(l.Holds), merge(l.Waits)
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

// merge joins the spans that overlap.
func merge(spans []span) []span {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.From, b.From) })
	merged := []span{}
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && s.From < merged[last].Until {
			merged[last].Until = max(merged[last].Until, s.Until)
			merged[last].More++
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// A contest is a path, and how often it has stopped someone.
type contest struct {
	Path   string   `json:"path"`
	Times  int      `json:"times"`
	Agents []string `json:"agents"` // those that wanted it or held it
}

func contested(s board.Snapshot) []contest {
	byPath := map[string]contest{}
	for _, e := range s.Events {
		d := e.Details
		if d.Holder == "" || d.Path == "" || s.At.Sub(e.At) > reach {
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
	ranked := slices.SortedFunc(maps.Values(byPath), func(a, b contest) int {
		return cmp.Or(cmp.Compare(b.Times, a.Times), cmp.Compare(a.Path, b.Path))
	})
	return append([]contest{}, ranked[:min(len(ranked), mostContested)]...)
}
