package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// Rivals are worktrees that try one task, of which one result will be kept. Their
// leases on paths may overlap. A resource is still for one of them at a time.

// rivals reports whether r was made in one of a worktree's rivals.
func (p Place) rivals(r *Record) bool { return slices.Contains(p.Rivals, r.Checkout) }

// actor returns as much of r's maker as decides what stands in r's way.
func (r *Record) actor() Actor { return Actor{Name: r.Agent, Place: Place{Rivals: r.Rivals}} }

// Tolerates reports whether two records are those of rivals, and have no resource in common.
func (r *Record) Tolerates(other *Record) bool {
	if !r.actor().rivals(other) && !other.actor().rivals(r) {
		return false
	}
	return !r.hasResource() || !overlaps(other, pattern.NewSet(Resources(r.Parsed())...))
}

// EndRivalry takes from the leases of some former rivals each pattern that an older one
// of theirs overlaps, and returns what it took. A hold stays, since it only waits for a merge.
func (l *Ledger) EndRivalry(a Actor, checkouts []string, now time.Time) []lease.Lease {
	theirs := slices.DeleteFunc(l.Leases.All(), func(r *Record) bool { return !slices.Contains(checkouts, r.Checkout) })
	slices.SortStableFunc(theirs, func(a, b *Record) int { return a.CreatedAt.Compare(b.CreatedAt) })
	var lost []*Record
	for i, r := range theirs {
		var taken []pattern.Pattern
		for _, older := range theirs[:i] {
			if older.Checkout != r.Checkout && older.Agent != r.Agent && older.BindsEverywhere() {
				taken = append(taken, older.Parsed()...)
			}
		}
		set := pattern.NewSet(taken...)
		overlapping := slices.DeleteFunc(slices.Clone(r.Parsed()), func(p pattern.Pattern) bool { return !Touches(set, p) })
		if r.Rivals = nil; len(overlapping) > 0 && r.Hold == nil {
			lost = append(lost, l.cut(&Selection{parts: []*part{{r, keys(overlapping)}}})...)
		}
	}
	for _, r := range lost {
		l.Lose(r, lease.RivalsEnded, a.Name, now)
		l.recordEnd(r, a.Name, lease.Details{Cause: lease.RivalsEnded}, now)
	}
	return l.views(lost, now)
}
