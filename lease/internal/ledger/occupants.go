package ledger

import "slices"

// SessionsIn returns the names of the live sessions whose agent was last seen in a
// worktree, or that hold a lease made there.
func (l *Ledger) SessionsIn(p Place) (names []string) {
	for _, s := range l.Sessions {
		a := l.agent(s.Name)
		seen := a != nil && !l.Foreign(a.Origin) && (a.Checkout == p.Checkout || a.Checkout == "" && a.Worktree == p.Worktree)
		held := l.own(Actor{Name: s.Name, Session: s.IDs[0]})
		if seen || slices.ContainsFunc(held, func(r *Record) bool { return !l.Foreign(r.Origin) && r.madeIn(p) }) {
			names = append(names, s.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
