package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/unmerged"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// Hold keeps what s selects until work has reached trunk. Patterns that cover
// none of the work are released now.
func (l *Ledger) Hold(a Actor, s *Selection, work unmerged.Work, now time.Time) (released, held []lease.Lease) {
	l.Attend(a, "", now)
	changed := pattern.NewSet(literals(work.Paths)...)
	keep, drop := new(Selection), new(Selection)
	for _, p := range s.parts {
		kept := map[string]bool{}
		for _, named := range p.record.patterns() {
			if p.keys[named.Key()] && !p.record.Automatic && Touches(changed, named) {
				kept[named.Key()] = true
				delete(p.keys, named.Key())
			}
		}
		if len(kept) > 0 {
			keep.parts = append(keep.parts, &part{p.record, kept})
		}
		if len(p.keys) > 0 {
			drop.parts = append(drop.parts, p)
		}
	}
	released = l.Release(a, drop, now)
	for _, piece := range l.cut(keep) {
		r := l.draft(a, piece.patterns(), lease.MaxTTL, now)
		r.Agent, r.Reason, r.Fixed, r.WhenMerged, r.Hold = piece.Agent, piece.Reason, true, true, &work
		l.recordEnd(piece, a.Name, lease.Details{Cause: lease.Superseded}, now)
		l.leases.add(r)
		l.recordLease(lease.EventClaim, r.Agent, r, lease.Details{}, now)
		held = append(held, l.view(r, now))
	}
	return released, held
}

// Holds returns the leases that wait for work to land and overlap patterns, or
// all of them if patterns is nil.
func (l *Ledger) Holds(patterns []pattern.Pattern) []*Record {
	var near []*Record
	if patterns == nil {
		near = l.leases.all()
	} else {
		near = l.overlapping(pattern.NewSet(patterns...))
	}
	return slices.DeleteFunc(near, func(r *Record) bool { return r.Hold == nil })
}

// Land ends a hold whose work is on trunk.
func (l *Ledger) Land(r *Record, now time.Time) {
	l.end([]*Record{r}, r.Agent, lease.Details{Cause: lease.Merged}, now)
}

func literals(paths []string) []pattern.Pattern {
	patterns := make([]pattern.Pattern, len(paths))
	for i, path := range paths {
		patterns[i] = pattern.Literal(path)
	}
	return patterns
}
