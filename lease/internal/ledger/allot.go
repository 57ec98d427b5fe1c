package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// allot returns c's patterns with a member in the place of each pool, or else what
// stands in the way of c's resources.
func (l *Ledger) allot(a Actor, c Claim, now time.Time) (patterns []pattern.Pattern, conflicts []lease.Conflict) {
	patterns = slices.Clone(c.Patterns)
	for i, p := range patterns {
		var more []lease.Conflict
		if isAnyMember(p.String()) {
			patterns[i], more = l.pickMember(a, c, p, now)
		} else if IsResource(p) {
			more = l.resourceConflicts(a, c, p, now)
		}
		conflicts = append(conflicts, more...)
	}
	return patterns, conflicts
}

// resourceConflicts returns the holders of a resource, and failing those the waiters ahead of c.
func (l *Ledger) resourceConflicts(a Actor, c Claim, resource pattern.Pattern, now time.Time) []lease.Conflict {
	set := pattern.NewSet(resource)
	held := l.against(set, l.Leases.Near(set), now, func(r *Record) bool { return a.excludedBy(r) || r.Run() != "" && r.Run() != c.Run })
	if len(held) > 0 {
		return held
	}
	return l.against(set, l.waitersAhead(c.stalls(a.Name), set, c.Ticket), now, nil)
}

// pickMember returns the first member of a pool that is free once the waiters ahead of c
// have had theirs. A claim that is not a run's gets the member that it had, to extend it.
func (l *Ledger) pickMember(a Actor, c Claim, pool pattern.Pattern, now time.Time) (pattern.Pattern, []lease.Conflict) {
	set, taken := pattern.NewSet(pool), map[string]bool{}
	take := func(patterns []pattern.Pattern) {
		for _, p := range patterns {
			if r, ok := resourceOf(p); ok {
				taken[pattern.Fold(r.String())] = true
			}
		}
	}
	take(c.Patterns)
	holders := l.resourceLeases()
	for _, r := range holders {
		for _, p := range r.Parsed() {
			if !c.Separate && r.Run() == "" && a.shares(r) && !a.leavesAlone(r) && Touches(set, p) && !keys(c.Patterns)[p.Key()] {
				return p, nil
			}
		}
		take(r.Parsed())
	}
	ahead, places := l.waitersAhead(c.stalls(a.Name), set, c.Ticket), 0
	for _, w := range ahead {
		if take(w.Parsed()); keys(w.Parsed())[pool.Key()] {
			places++
		}
	}

	wanted, _ := resourceOf(pool)
	var free, busy []pattern.Pattern
	for _, member := range c.Pools[wanted.Name] {
		r := lease.Resource{Name: wanted.Name, Member: member}
		if taken[pattern.Fold(r.String())] {
			busy = append(busy, ResourcePattern(r))
		} else if free = append(free, ResourcePattern(r)); len(free) > places {
			return free[0], nil
		}
	}
	if len(free) == 0 {
		members := pattern.NewSet(append(busy, pool)...)
		if held := l.against(members, holders, now, nil); len(held) > 0 {
			return pool, forPool(pool, held)
		}
	}
	return pool, l.against(set, ahead, now, nil)
}

// forPool restates conflicts over members as those of their pool, one for each member.
func forPool(pool pattern.Pattern, conflicts []lease.Conflict) []lease.Conflict {
	for i := range conflicts {
		conflicts[i].Pattern = pool.String()
	}
	return slices.CompactFunc(conflicts, func(a, b lease.Conflict) bool { return a.Holder.ID == b.Holder.ID && a.Through == b.Through })
}

// Allotted returns what each of c's resources came to, now that c has been granted as a lease.
func (l *Ledger) Allotted(c Claim, granted lease.Lease) (resources []lease.Resource) {
	for _, p := range Resources(c.Patterns) {
		held := granted.Patterns
		if parent := l.enclosing(c, p); parent != nil {
			held = parent.Patterns
		}
		if i := slices.IndexFunc(held, func(text string) bool {
			q, _ := pattern.Parse(text)
			_, ok := overlap(p, q)
			return ok
		}); i >= 0 {
			r, _ := resourceOf(p)
			if r.Member == AnyMember {
				r, _ = lease.ResourceOf(held[i])
			}
			resources = append(resources, r)
		}
	}
	return resources
}
