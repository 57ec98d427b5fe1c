package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

// agentRetention is how long an agent stays known after it was last seen.
const agentRetention = 7 * 24 * time.Hour

// An Agent is what is stored about an agent.
type Agent struct {
	lease.Agent
	Derived  bool   `json:"derived,omitempty"`  // its name comes from a worktree
	Origin   string `json:"origin,omitempty"`   // the clone in which it was last seen
	Checkout string `json:"checkout,omitempty"` // the name of its worktree, which outlasts a move
	Ended    bool   `json:"ended,omitempty"`    // its session has ended, and it has not been seen since
}

func (a Agent) summarize() summary {
	return summary{agent: a.Name, expires: a.LastSeen.Add(agentRetention).UnixMilli()}
}

// MarkSeen records that a is here, and stores its session.
func (l *Ledger) MarkSeen(a Actor, reason string, now time.Time) {
	l.Changed = true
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
		l.Agents.Add(known)
	}
	known.Worktree, known.Branch, known.LastSeen, known.Ended = a.Worktree, a.Branch, now, false
	known.Client, known.LastReason = cmp.Or(a.Client, known.Client), cmp.Or(reason, known.LastReason)
	known.Derived, known.Origin, known.Checkout = known.Derived || !a.Chosen, l.Clone, a.Checkout
}

func (l *Ledger) agent(name string) *Agent {
	if found := l.Agents.find(func(s *summary) bool { return s.agent == name }); len(found) > 0 {
		return found[0]
	}
	return nil
}

func (l *Ledger) derived(name string) bool {
	a := l.agent(name)
	return a != nil && a.Derived
}

// LastReason returns the reason that an agent last gave for a claim.
func (l *Ledger) LastReason(name string) string {
	if a := l.agent(name); a != nil {
		return a.LastReason
	}
	return ""
}

// SessionEnded reports whether the last to go by a name was a session that has ended.
func (l *Ledger) SessionEnded(name string) bool {
	a := l.agent(name)
	return a != nil && l.occupant(a).Ended
}

// FirstSeen returns when a's session, or else a, was first seen; failing both, now.
func (l *Ledger) FirstSeen(a Actor, now time.Time) time.Time {
	if a.session != nil && !a.session.StartedAt.IsZero() {
		return a.session.StartedAt
	}
	if known := l.agent(a.Name); known != nil {
		return known.FirstSeen
	}
	return now
}

// KnownAgents returns the agents, by name.
func (l *Ledger) KnownAgents() []lease.Agent {
	agents := []lease.Agent{}
	for _, a := range l.Agents.All() {
		agents = append(agents, a.Agent)
	}
	slices.SortFunc(agents, func(a, b lease.Agent) int { return cmp.Compare(a.Name, b.Name) })
	return agents
}

// AgentIn returns the agent last seen in a worktree, or else its own name.
func (l *Ledger) AgentIn(p Place) string {
	last := lease.Agent{Name: l.Qualify(p.Checkout)}
	for _, a := range l.Agents.All() {
		if l.occupant(a).In(p) && !a.LastSeen.Before(last.LastSeen) {
			last = a.Agent
		}
	}
	return last.Name
}
