package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// WaiterTerm is how long other machines keep a waiter's place without word of it.
const WaiterTerm = 15 * time.Second

// Refuse answers a claim that has conflicts. It queues one that has a ticket, and
// journals the denial of any other.
func (l *Ledger) Refuse(a Actor, c Claim, conflicts []lease.Conflict, now time.Time) error {
	if c.Ticket != "" {
		return l.Enqueue(a, c, conflicts, now)
	}
	l.Deny(a, conflicts, nil, c.Reason, now)
	return nil
}

// Enqueue gives a denied claim its place in the queue, if it has none. It
// refuses a wait that could never end.
func (l *Ledger) Enqueue(a Actor, c Claim, conflicts []lease.Conflict, now time.Time) error {
	graph := l.waitGraph()
	for _, conflict := range conflicts {
		if path := graph.path(conflict.Holder.Agent, a.Name); path != nil && conflict.Holder.Agent != a.Name {
			return &lease.CycleError{Agents: append([]string{a.Name}, path...), Conflicts: conflicts}
		}
	}
	if l.queuePosition(c.Ticket) < len(l.Waiters) {
		return nil
	}
	w := l.draft(a, c.Patterns, lease.MaxTTL, now)
	w.ID, w.Status, w.Reason, w.CreatedAt = c.Ticket, lease.Waiting, c.Reason, c.Since
	if err := l.checkRoom(w); err != nil {
		return err
	}
	l.MarkSeen(a, c.Reason, now)
	// A waiter that was taken for dead, as after a suspend, gets its place back.
	at := len(l.Waiters)
	for now.Sub(c.Since) > time.Second && at > 0 && l.Waiters[at-1].CreatedAt.After(c.Since) {
		at--
	}
	l.Waiters = slices.Insert(l.Waiters, at, w)
	l.recordLease(lease.EventWait, a.Name, w, denialDetails(conflicts, c.Reason), now)
	return nil
}

// Leave takes a ticket out of the queue.
func (l *Ledger) Leave(ticket string) {
	if i := l.queuePosition(ticket); i < len(l.Waiters) {
		l.Waiters = slices.Delete(l.Waiters, i, i+1)
		l.Changed = true
		if l.Link != nil {
			l.Link.Behind = true
		}
	}
}

// queuePosition returns the number of waiters ahead of a ticket: all, if it is not queued.
func (l *Ledger) queuePosition(ticket string) int {
	if i := slices.IndexFunc(l.Waiters, func(w *Record) bool { return w.ID == ticket }); i >= 0 {
		return i
	}
	return len(l.Waiters)
}

// Waiting returns the queue.
func (l *Ledger) Waiting(now time.Time) []lease.Lease {
	return l.views(l.Waiters, now)
}

// WaitingFor returns the waiters that a's leases hold up.
func (l *Ledger) WaitingFor(a Actor, now time.Time) []lease.Lease {
	return l.views(slices.DeleteFunc(slices.Clone(l.Waiters), func(w *Record) bool {
		return w.Agent == a.Name || !slices.ContainsFunc(l.Overlapping(pattern.NewSet(w.Parsed()...)), a.owns)
	}), now)
}

// InTheWay returns the agents that stop agent, or its ticket, from having patterns.
func (l *Ledger) InTheWay(agent, ticket string, patterns []string, now time.Time) (agents []string) {
	wanted := Record{Lease: lease.Lease{Patterns: patterns}}
	for _, c := range l.Conflicts(Actor{Name: agent}, wanted.Parsed(), ticket, now) {
		if !slices.Contains(agents, c.Holder.Agent) {
			agents = append(agents, c.Holder.Agent)
		}
	}
	return agents
}

// WaitersAhead returns the waiters that agent must let go first before it takes set.
// One that waits for agent, even through others, is not among them, or the two
// would wait for each other for ever.
func (l *Ledger) WaitersAhead(agent string, set *pattern.Set, ticket string) []*Record {
	rivals := slices.DeleteFunc(slices.Clone(l.Waiters[:l.queuePosition(ticket)]), func(w *Record) bool {
		return w.Agent == agent || !overlaps(w, set)
	})
	if len(rivals) == 0 {
		return nil
	}
	graph := l.waitGraph()
	return slices.DeleteFunc(rivals, func(w *Record) bool { return graph.path(w.Agent, agent) != nil })
}

// A waitGraph lists, for each agent, those that it waits for.
type waitGraph map[string][]string

func (l *Ledger) waitGraph() waitGraph {
	g := waitGraph{}
	sets := make([]*pattern.Set, len(l.Waiters))
	for i, w := range l.Waiters {
		sets[i] = pattern.NewSet(w.Parsed()...)
		for _, r := range l.Overlapping(sets[i]) {
			if r.Agent != w.Agent {
				g[w.Agent] = append(g[w.Agent], r.Agent)
			}
		}
	}
	for i, w := range l.Waiters {
		for _, earlier := range l.Waiters[:i] {
			if overlaps(earlier, sets[i]) && g.path(earlier.Agent, w.Agent) == nil {
				g[w.Agent] = append(g[w.Agent], earlier.Agent)
			}
		}
	}
	return g
}

// path returns a chain of waiting agents from one to another, or nil.
func (g waitGraph) path(from, to string) []string {
	seen := map[string]bool{}
	var walk func(string) []string
	walk = func(agent string) []string {
		if agent == to {
			return []string{agent}
		}
		seen[agent] = true
		for _, next := range g[agent] {
			if seen[next] {
				continue
			}
			if rest := walk(next); rest != nil {
				return append([]string{agent}, rest...)
			}
		}
		return nil
	}
	return walk(from)
}
