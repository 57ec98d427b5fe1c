package ledger

import (
	"slices"

	"github.com/git-dibs/git-dibs/lease"
)

// An Occupant is an agent, and where and how it was last seen.
type Occupant struct {
	lease.Agent
	Live  bool // a session goes by its name
	Ended bool // the last to do so has ended

	checkout string
	foreign  bool
}

// In reports whether o was last seen in a worktree of this clone.
func (o Occupant) In(p Place) bool {
	return !o.foreign && (o.checkout == p.Checkout || o.checkout == "" && o.Worktree == p.Worktree)
}

func (l *Ledger) occupant(a *Agent) Occupant {
	live := l.nameTaken(a.Name)
	return Occupant{Agent: a.Agent, Live: live, Ended: a.Ended && !live, checkout: a.Checkout, foreign: l.Foreign(a.Origin)}
}

// Occupants returns all the known agents.
func (l *Ledger) Occupants() (all []Occupant) {
	for _, a := range l.Agents.All() {
		all = append(all, l.occupant(a))
	}
	return all
}

// SessionsIn returns the names of the live sessions whose agent was last seen in a
// worktree, or that hold a lease made there.
func (l *Ledger) SessionsIn(p Place) (names []string) {
	for _, s := range l.Sessions {
		a := l.agent(s.Name)
		seen := a != nil && l.occupant(a).In(p)
		held := l.own(Actor{Name: s.Name, Session: s.IDs[0]})
		if seen || slices.ContainsFunc(held, func(r *Record) bool { return !l.Foreign(r.Origin) && r.madeIn(p) }) {
			names = append(names, s.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
