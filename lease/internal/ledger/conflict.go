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
	return l.Obstacles(a, Claim{Patterns: patterns, Ticket: ticket, Run: runOf(ticket)}, now)
}

// Obstacles is Conflicts for a whole claim, which may have pools and runs.
func (l *Ledger) Obstacles(a Actor, c Claim, now time.Time) []lease.Conflict {
	_, _, conflicts := l.weigh(a, c, now)
	return conflicts
}

// weigh is Obstacles, and also returns the patterns to lease, and the name to do it under.
// That is a's own, unless its session already holds the paths under another name.
// The claim then takes that name, because a lease must not block the session
// that made it, and two names may not hold one path.
func (l *Ledger) weigh(a Actor, c Claim, now time.Time) (name string, _ []pattern.Pattern, _ []lease.Conflict) {
	c = l.withoutEnclosed(c)
	set := pattern.NewSet(c.Patterns...)
	near := l.Leases.Near(set)
	for _, r := range near {
		own := a.made(r) && r.Agent != a.Name && !r.Automatic && r.Run() == "" && overlaps(r, set)
		if own && (!a.Chosen || l.derived(r.Agent)) {
			a.Name = r.Agent
			break
		}
	}
	if slices.ContainsFunc(c.Patterns, IsResource) {
		set = pattern.NewSet(Paths(c.Patterns)...)
	}
	conflicts := l.against(set, near, now, a.deniedPathsBy)
	if len(conflicts) == 0 {
		conflicts = l.against(set, l.waitersForPaths(a, c, set), now, nil)
	}
	patterns, taken := l.allot(a, c, now)
	return a.Name, patterns, append(conflicts, taken...)
}

// excludedBy reports whether r excludes an explicit claim by a.
func (a Actor) excludedBy(r *Record) bool {
	return !a.shares(r) && (!r.Automatic || !a.made(r)) && !slices.Contains(a.PassedHolds, r.ID)
}

// deniedPathsBy is excludedBy for paths, of which each rival has its own copy.
func (a Actor) deniedPathsBy(r *Record) bool { return a.excludedBy(r) && !a.rivals(r) }

// EditConflicts returns the leases that stop a from changing paths in its checkout.
func (l *Ledger) EditConflicts(a Actor, paths []pattern.Pattern, now time.Time) []lease.Conflict {
	set := pattern.NewSet(paths...)
	return l.against(set, l.Leases.Near(set), now, a.stoppedBy)
}

// DiscardConflicts returns the leases whose holders may have uncommitted changes to
// paths in a's checkout. Undoing a change to what is held elsewhere harms no one.
func (l *Ledger) DiscardConflicts(a Actor, paths []pattern.Pattern, now time.Time) []lease.Conflict {
	set := pattern.NewSet(paths...)
	return l.against(set, l.Leases.Near(set), now, func(r *Record) bool { return a.stoppedBy(r) && r.madeIn(a.Place) })
}

// Binding returns the leases that apply in a's checkout, its own included.
func (l *Ledger) Binding(a Actor, automaticToo bool, now time.Time) []lease.Lease {
	return l.views(slices.DeleteFunc(l.Leases.All(), func(r *Record) bool {
		return r.Automatic && !automaticToo && !r.madeIn(a.Place) || a.rivals(r) && !r.hasResource()
	}), now)
}

func (a Actor) stoppedBy(r *Record) bool {
	here := r.Checkout == a.Checkout
	if a.owns(r) {
		return here && r.Sub != "" && a.Sub != "" && r.Sub != a.Sub
	}
	return (here || r.BindsEverywhere() && !a.rivals(r)) && !slices.Contains(a.PassedHolds, r.ID)
}

// enoughConflicts is how many are listed before each pattern gets only its first.
// Globs can all overlap each other, and there may be a billion pairs of them.
const enoughConflicts = 2 * maxLeases

// against returns a conflict for each pattern in set and each record that
// overlaps it and that counts. A nil counts takes all records.
func (l *Ledger) against(set *pattern.Set, records []*Record, now time.Time, counts func(*Record) bool) []lease.Conflict {
	conflicts := []lease.Conflict{}
	lastHolder := map[string]*Record{} // by the pattern in set
	for _, r := range records {
		if counts != nil && !counts(r) {
			continue
		}
		for wanted, held := range r.pairs(set) {
			if last := lastHolder[wanted.String()]; last == r || last != nil && len(conflicts) >= enoughConflicts {
				continue
			}
			if example, ok := overlap(wanted, held); ok {
				lastHolder[wanted.String()] = r
				conflicts = append(conflicts, lease.Conflict{
					Pattern: wanted.String(), Holder: l.view(r, now), Through: held.String(), Example: example,
				})
			}
		}
	}
	return conflicts
}

func overlaps(r *Record, set *pattern.Set) bool {
	for member, held := range r.pairs(set) {
		if _, ok := overlap(member, held); ok {
			return true
		}
	}
	return false
}

// Touches reports whether p and a pattern in set have a path or a resource in common.
func Touches(set *pattern.Set, p pattern.Pattern) bool {
	for member := range set.Near(p.Bounds()) {
		if _, ok := overlap(member, p); ok {
			return true
		}
	}
	return false
}

// Overlapping returns the leases that overlap set.
func (l *Ledger) Overlapping(set *pattern.Set) []*Record {
	return l.overlapping(set, func(*Record) bool { return true })
}

// overlapping is Overlapping for the leases that count, and compares no others.
func (l *Ledger) overlapping(set *pattern.Set, counts func(*Record) bool) []*Record {
	return slices.DeleteFunc(l.Leases.Near(set), func(r *Record) bool { return !counts(r) || !overlaps(r, set) })
}

// Claimants returns the leases that overlap set, whoever has them, and the waiters that want some of it.
func (l *Ledger) Claimants(set *pattern.Set, now time.Time) (holders, waiters []lease.Conflict) {
	return l.against(set, l.Leases.Near(set), now, nil), l.against(set, l.Waiters, now, nil)
}
