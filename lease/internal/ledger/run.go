package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A run is a command that holds resources. They are the command's and not its agent's,
// so they exclude that agent too. The id of a run's lease, or of its place in the queue,
// ends with the run's own id: an older release would drop a field that it does not know.

// idSize is the length of what [NewID] returns.
const idSize = 16

func runOf(id string) string {
	if len(id) != 2*idSize {
		return ""
	}
	return id[idSize:]
}

// Run returns the id of the run that r is for, or "".
func (r *Record) Run() string { return runOf(r.ID) }

// NewID returns an id for c's lease, or for its place in the queue.
func (c Claim) NewID() string { return NewID() + c.Run }

// enclosing returns the lease through which a run that c was made from has a resource.
func (l *Ledger) enclosing(c Claim, resource pattern.Pattern) *Record {
	if len(c.Within) == 0 || !IsResource(resource) {
		return nil
	}
	for _, r := range l.Overlapping(pattern.NewSet(resource)) {
		if r.Run() != "" && slices.Contains(c.Within, r.Run()) {
			return r
		}
	}
	return nil
}

// withoutEnclosed returns c less the resources that it inherits.
func (l *Ledger) withoutEnclosed(c Claim) Claim {
	c.Patterns = slices.DeleteFunc(slices.Clone(c.Patterns), func(p pattern.Pattern) bool { return l.enclosing(c, p) != nil })
	return c
}

// Inherited returns the lease of an enclosing run, if such runs have all that c asks for.
func (l *Ledger) Inherited(c Claim, now time.Time) (lease.Lease, bool) {
	if len(l.withoutEnclosed(c).Patterns) > 0 {
		return lease.Lease{}, false
	}
	return l.view(l.enclosing(c, c.Patterns[0]), now), true
}

// followRuns ends the leases of this machine's runs that are over. It renews those
// whose command goes on without the process that should be renewing them.
func (l *Ledger) followRuns(leases []*Record, v Liveness, now time.Time) {
	for _, r := range leases {
		if r.Run() == "" {
			continue
		}
		switch running, known := v.Running(r.Run()); {
		case known && !running:
			l.end([]*Record{r}, r.Agent, lease.Details{Cause: lease.CommandEnded}, now)
		case running && r.ExpiresAt.Sub(now) < r.term()/2:
			l.extend(r, r.term(), false, now)
		}
	}
}

// yieldResources ends our leases on resources that another machine got first. A rebase
// finds most of these. But an older release that shares this git folder sees no conflict
// between resources, and may have pushed ours. The table is in the remote's order.
func (l *Ledger) yieldResources(leases []*Record, now time.Time) {
	for i, r := range leases {
		if l.Foreign(r.Origin) || r.Status != lease.Active {
			continue
		}
		set := pattern.NewSet(Unpooled(Resources(r.Parsed()))...)
		if slices.ContainsFunc(leases[:i], func(first *Record) bool {
			return l.Foreign(first.Origin) && now.Before(first.ExpiresAt) && (first.Agent != r.Agent || first.Run() != "") && overlaps(first, set)
		}) {
			l.Lose(r, lease.Outrun, "", now)
			l.end([]*Record{r}, r.Agent, lease.Details{Cause: lease.Outrun}, now)
		}
	}
}

// dropForeignPools forgets the members of other machines' pools, which an older release
// does not know to keep to itself.
func (l *Ledger) dropForeignPools(leases []*Record) {
	foreign := func(r *Record) bool {
		if r.Checkout != "" || !l.Foreign(r.Origin) {
			return false
		}
		r.SetPatterns(Unpooled(r.Parsed()))
		return len(r.Patterns) == 0
	}
	l.Leases.Remove(slices.DeleteFunc(slices.Clone(leases), func(r *Record) bool { return !foreign(r) })...)
	l.Waiters = slices.DeleteFunc(l.Waiters, foreign)
}
