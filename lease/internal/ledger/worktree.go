package ledger

import (
	"cmp"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

// EndRemoved ends the leases that were made under the name of a worktree that is no
// longer there, since no one is left to release them. A hold goes on until its work
// lands, and a run's lease until its command ends. Like expiry, this is no reason to write.
func (l *Ledger) EndRemoved(exists func(checkout string) bool, now time.Time) {
	defer func(changed bool) { l.Changed = changed }(l.Changed)

	candidates := map[string]*Agent{}
	for _, a := range l.Agents.find(func(s *summary) bool { return !exists(strings.TrimSuffix(s.agent, l.Qualify(""))) }) {
		if a.Derived && !l.Foreign(a.Origin) {
			candidates[a.Name] = a
		}
	}
	var ended []*Record
	for _, r := range l.Leases.find(func(s *summary) bool { return candidates[s.agent] != nil }) {
		checkout := cmp.Or(r.Checkout, candidates[r.Agent].Checkout) // a lease that was handed over has none
		if l.namedAfter(r.Agent, checkout) && !exists(checkout) && r.Hold == nil && r.Run() == "" {
			ended = append(ended, r)
		}
	}
	l.endEach(ended, lease.Details{Cause: lease.WorktreeRemoved}, now)
}

// namedAfter reports whether a name is a worktree's own, or that of a later session in it.
func (l *Ledger) namedAfter(name, checkout string) bool {
	return name == l.Qualify(checkout) || strings.HasPrefix(name, checkout+":")
}
