package state

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// AgentIn returns the agent that was last seen in a worktree, or else the worktree's name.
func (s *Store) AgentIn(v *View, w gitrepo.Worktree) string {
	return v.AgentIn(ledger.Place{Checkout: s.Paths.Name(w), Worktree: w.Root})
}

// Agents returns the known agents. One that has only read is seen in a memo, and
// not in the ledger.
func (s *Store) Agents(v *View) []lease.Agent {
	agents := v.KnownAgents()
	for i, a := range agents {
		if seen := s.Memos.Seen(a.Name).Time(); seen.After(a.LastSeen) {
			agents[i].LastSeen = seen
		}
	}
	return agents
}

// CheckKnown refuses a name that no agent or worktree has, as it is likely a typo.
func (s *Store) CheckKnown(v *View, name string) error {
	known := append(s.Memos.SeenNames(), v.Actor.Name)
	for _, a := range v.KnownAgents() {
		known = append(known, a.Name)
	}
	all, _ := s.Paths.Worktrees()
	for _, w := range all {
		known = append(known, v.Qualify(s.Paths.Name(w)))
	}
	if slices.Contains(known, name) {
		return nil
	}
	slices.Sort(known)
	return fmt.Errorf("no agent is called %s; known agents: %s", name, strings.Join(slices.Compact(known), ", "))
}
