package worklease

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

// A span is a stretch of a lease's life in which it did not change. A claim in a registry never
// changes, so a renewal or a partial release ends one span and begins the next.
type span struct {
	lease.Lease      // CreatedAt is when the span began
	first       bool // it is the lease's first
	began       int  // the index of the event that began it, or -1 if that is not in the journal
	ended       int  // and of the one that cut it short, or -1
}

// spans follows each lease through a journal. More events only ever add spans and end open ones,
// which is what lets one export be appended to another. It also returns the open ones, by lease id.
func spans(events []lease.Event) (all []*span, open map[string]*span) {
	open = map[string]*span{}
	begin := func(l lease.Lease, first bool, event int) *span {
		if !first {
			l.CreatedAt = events[event].At
		}
		s := &span{Lease: l, first: first, began: event, ended: -1}
		all, open[l.ID] = append(all, s), s
		return s
	}
	for i, e := range events {
		l := e.Details.Lease
		if l == nil {
			continue
		}
		current := open[l.ID]
		switch e.Kind {
		case lease.EventClaim:
			if current == nil { // two clones that share can import the same claim
				begin(*l, true, i)
			}
		case lease.EventRenew:
			if current != nil {
				current.ended = i
			}
			begin(*l, false, i)
		case lease.EventRelease:
			if current == nil {
				current = begin(*l, true, -1)
			}
			current.ended = i
			delete(open, l.ID)
			if rest := current.without(l.Patterns); len(rest.Patterns) > 0 {
				begin(rest, false, i)
			}
		case lease.EventExpire:
			delete(open, l.ID)
		}
	}
	return all, open
}

func (s *span) without(patterns []string) lease.Lease {
	gone := map[string]bool{}
	for _, p := range patterns {
		gone[p] = true
	}
	rest := s.Lease
	rest.Patterns = slices.DeleteFunc(slices.Clone(s.Patterns), func(p string) bool { return gone[p] })
	return rest
}

// claim returns the span under its lease's own id and patterns, for a report.
func (s *span) claim(events []lease.Event) Claim {
	c := Claim{
		ID: s.ID, Agent: s.Agent, Globs: s.Patterns, Intent: s.Reason, Created: s.CreatedAt, Expires: s.ExpiresAt,
		TTLSeconds: int64(s.ExpiresAt.Sub(s.CreatedAt).Round(time.Second) / time.Second),
	}
	if s.ended >= 0 {
		c.ReleasedBy, c.ReleasedAt = events[s.ended].Agent, events[s.ended].At
	}
	return c
}
