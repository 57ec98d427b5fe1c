package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A Landing is a branch that someone has asked to land.
type Landing struct {
	Branch string
	By     Actor
	// Owner is the agent in the branch's worktree, if it has one. Others who share
	// that worktree are not the branch's own agents.
	Owner string
}

// belongs reports whether r is a lease of the branch's own agent.
func (l *Ledger) belongs(r *Record, to Landing) bool {
	switch {
	case l.Foreign(r.Origin):
		return false
	case r.Hold != nil:
		return r.Hold.Branch == to.Branch
	case to.Owner == "":
		return r.Branch == to.Branch
	case to.Owner == to.By.Name:
		return to.By.owns(r)
	}
	return r.Agent == to.Owner
}

// LandingConflicts returns other agents' explicit claims on the paths that a landing changes.
func (l *Ledger) LandingConflicts(landing Landing, paths []pattern.Pattern, now time.Time) []lease.Conflict {
	set, by := pattern.NewSet(paths...), landing.By
	return l.against(set, l.Leases.Near(set), now, func(r *Record) bool {
		return !r.Automatic && !by.owns(r) && !by.rivals(r) && !l.belongs(r, landing) && !slices.Contains(by.PassedHolds, r.ID)
	})
}

// RecordLanding journals a landing, and releases its own agent's patterns that cover the
// landed paths, other than those that also cover some work that was not committed.
func (l *Ledger) RecordLanding(landing Landing, trunk string, landed, uncommitted []string, now time.Time) {
	done, goesOn := pattern.NewSet(Literals(landed)...), pattern.NewSet(Literals(uncommitted)...)
	s := new(Selection)
	for _, r := range l.Overlapping(done) {
		finished := slices.DeleteFunc(slices.Clone(r.Parsed()), func(p pattern.Pattern) bool { return !Touches(done, p) || Touches(goesOn, p) })
		if r.Hold == nil && l.belongs(r, landing) && len(finished) > 0 {
			s.parts = append(s.parts, &part{r, keys(finished)})
		}
	}
	l.record(lease.EventLand, landing.By.Name, lease.Details{Branch: landing.Branch, Commit: trunk}, now)
	for _, r := range l.cut(s) {
		l.recordEnd(r, r.Agent, lease.Details{Cause: lease.Merged}, now)
	}
}
