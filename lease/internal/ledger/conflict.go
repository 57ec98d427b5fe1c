package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// Conflicts returns what would deny a's claim of patterns: other agents'
// leases, and failing those the waiters ahead of it. A waiter passes its ticket.
func (l *Ledger) Conflicts(a Actor, patterns []pattern.Pattern, ticket string, now time.Time) []lease.Conflict {
	_, conflicts := l.standing(a, pattern.NewSet(patterns...), ticket, now)
	return conflicts
}

// standing is Conflicts, and also says under which name a may claim. That is
// another's only if a's own session holds the paths under it: a lease never
// blocks the session that made it, and two names may not hold one path.
func (l *Ledger) standing(a Actor, set *pattern.Set, ticket string, now time.Time) (name string, _ []lease.Conflict) {
	near := l.leases.near(set)
	for _, r := range near {
		own := a.made(r) && r.Agent != a.Name && !r.Automatic && overlaps(r, set)
		if own && (!a.Chosen || l.derived(r.Agent)) {
			a.Name = r.Agent
			break
		}
	}
	conflicts := l.against(set, near, now, a.rival)
	if len(conflicts) == 0 {
		conflicts = l.against(set, l.ahead(a.Name, set, ticket), now, nil)
	}
	return a.Name, conflicts
}

// rival reports whether r excludes an explicit claim by a.
func (a Actor) rival(r *Record) bool {
	return r.Agent != a.Name && (!r.Automatic || !a.made(r)) && !slices.Contains(a.Past, r.ID)
}

// Obstacles returns the leases that stop a from changing paths in its checkout.
func (l *Ledger) Obstacles(a Actor, paths []pattern.Pattern, now time.Time) []lease.Conflict {
	set := pattern.NewSet(paths...)
	return l.against(set, l.leases.near(set), now, a.stoppedBy)
}

func (a Actor) stoppedBy(r *Record) bool {
	here := r.Checkout == a.Checkout
	if a.owns(r) {
		return here && r.Sub != "" && a.Sub != "" && r.Sub != a.Sub
	}
	return (here || r.travels()) && !slices.Contains(a.Past, r.ID)
}

// against returns a conflict for each pattern in set and each record that
// overlaps it and that counts. A nil counts takes all records.
func (l *Ledger) against(set *pattern.Set, records []*Record, now time.Time, counts func(*Record) bool) []lease.Conflict {
	conflicts := []lease.Conflict{}
	for _, r := range records {
		if counts != nil && !counts(r) {
			continue
		}
		seen := map[string]bool{}
		for _, held := range r.patterns() {
			for wanted := range set.Near(held.Bounds()) {
				if seen[wanted.String()] {
					continue
				}
				if example, ok := pattern.Overlap(wanted, held); ok {
					seen[wanted.String()] = true
					conflicts = append(conflicts, lease.Conflict{
						Pattern: wanted.String(), Holder: l.view(r, now), Through: held.String(), Example: example,
					})
				}
			}
		}
	}
	return conflicts
}

func overlaps(r *Record, set *pattern.Set) bool {
	return slices.ContainsFunc(r.patterns(), func(p pattern.Pattern) bool { return Touches(set, p) })
}

// Touches reports whether some path matches both p and a pattern in set.
func Touches(set *pattern.Set, p pattern.Pattern) bool {
	for member := range set.Near(p.Bounds()) {
		if _, ok := pattern.Overlap(member, p); ok {
			return true
		}
	}
	return false
}

// overlapping returns the leases that overlap set.
func (l *Ledger) overlapping(set *pattern.Set) []*Record {
	return slices.DeleteFunc(l.leases.near(set), func(r *Record) bool { return !overlaps(r, set) })
}

// Deny journals that conflicts stopped a.
func (l *Ledger) Deny(a Actor, conflicts []lease.Conflict, reason string, now time.Time) {
	l.record(lease.EventDeny, a.Name, contested(conflicts, reason), now)
}

// contested sums up conflicts for the journal.
func contested(conflicts []lease.Conflict, reason string) lease.Details {
	d := lease.Details{Reason: reason, Holder: conflicts[0].Holder.Agent, Path: conflicts[0].Example}
	for _, c := range conflicts[:min(len(conflicts), 100)] {
		if !slices.Contains(d.Patterns, c.Pattern) {
			d.Patterns = append(d.Patterns, c.Pattern)
		}
	}
	return d
}
