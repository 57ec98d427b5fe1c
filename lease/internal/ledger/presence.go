package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

// agentRetention is how long an agent stays known after it was last seen.
const agentRetention = 7 * 24 * time.Hour

// An Agent is an agent's presence as it is stored.
type Agent struct {
	lease.Agent
	Derived bool   `json:"derived,omitempty"` // its name comes from a worktree
	Origin  string `json:"origin,omitempty"`  // the clone in which it was last seen
}

func (a Agent) summarize() summary {
	return summary{agent: a.Name, expires: a.LastSeen.Add(agentRetention).UnixMilli()}
}

// Attend records that a is here, and stores its session.
func (l *Ledger) Attend(a Actor, reason string, now time.Time) {
	l.changed = true
	if s := a.session; s != nil {
		if !slices.Contains(l.Sessions, s) {
			s.StartedAt = now
			l.Sessions = append(l.Sessions, s)
		}
		s.SeenAt = now
	}
	known := l.agent(a.Name)
	if known == nil {
		known = &Agent{Agent: lease.Agent{Name: a.Name, FirstSeen: now}}
		l.agents.add(known)
	}
	known.Worktree, known.Branch, known.LastSeen = a.Worktree, a.Branch, now
	known.Client, known.LastReason = cmp.Or(a.Client, known.Client), cmp.Or(reason, known.LastReason)
	known.Derived, known.Origin = known.Derived || !a.Chosen, l.Clone
}

func (l *Ledger) agent(name string) *Agent {
	if found := l.agents.find(func(s *summary) bool { return s.agent == name }); len(found) > 0 {
		return found[0]
	}
	return nil
}

func (l *Ledger) derived(name string) bool {
	a := l.agent(name)
	return a != nil && a.Derived
}

// Arrival returns when a's session, or else a, was first seen; failing both, now.
func (l *Ledger) Arrival(a Actor, now time.Time) time.Time {
	if a.session != nil && !a.session.StartedAt.IsZero() {
		return a.session.StartedAt
	}
	if known := l.agent(a.Name); known != nil {
		return known.FirstSeen
	}
	return now
}

// Agents returns the known agents, by name.
func (l *Ledger) Agents() []lease.Agent {
	agents := []lease.Agent{}
	for _, a := range l.agents.all() {
		agents = append(agents, a.Agent)
	}
	slices.SortFunc(agents, func(a, b lease.Agent) int { return cmp.Compare(a.Name, b.Name) })
	return agents
}

// WorkerIn returns the agent last seen in a worktree, or else its own name.
func (l *Ledger) WorkerIn(p Place) string {
	last := lease.Agent{Name: l.Qualify(p.Checkout)}
	for _, a := range l.agents.all() {
		if a.Worktree == p.Worktree && !l.foreign(a.Origin) && !a.LastSeen.Before(last.LastSeen) {
			last = a.Agent
		}
	}
	return last.Name
}
