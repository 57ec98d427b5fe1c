package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

const (
	// WaiterTurn is how long other machines keep a waiter's place once nothing holds it up.
	WaiterTurn = 15 * time.Second
	// WaiterTerm is how long they keep it after its clone's last push. A machine that
	// has vanished then blocks no longer by waiting than by holding a lease of the usual term.
	WaiterTerm = 30 * time.Minute
)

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
	behind := l.waitGraph(false).behind(c.stalls(a.Name))
	for _, conflict := range conflicts {
		if chain := behind[partyOf(conflict.Holder.Agent, conflict.Holder.ID)]; chain != nil && !isAnyMember(conflict.Pattern) {
			return &lease.CycleError{Agents: slices.Concat([]string{a.Name}, chain, []string{a.Name}), Conflicts: conflicts}
		}
	}
	if l.queuePosition(c.Ticket) < len(l.Waiters) {
		return nil
	}
	w := l.draft(a, l.withoutEnclosed(c).Patterns, lease.MaxTTL, now)
	w.ID, w.Status, w.Reason, w.CreatedAt, w.Within = c.Ticket, lease.Waiting, c.Reason, c.Since, c.Within
	if err := new(l.usage()).add(w); err != nil {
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
		if l.Link != nil && l.Waiters[i].Shared() {
			l.Link.Behind = true
		}
		l.Waiters, l.Changed = slices.Delete(l.Waiters, i, i+1), true
	}
}

// queuePosition returns the number of waiters ahead of a ticket: all, if it is not queued.
func (l *Ledger) queuePosition(ticket string) int {
	if i := slices.IndexFunc(l.Waiters, func(w *Record) bool { return w.ID == ticket }); i >= 0 {
		return i
	}
	return len(l.Waiters)
}

// Rank returns how many of the waiters before c's ticket want something that c does.
func (l *Ledger) Rank(c Claim) (n int) {
	set := pattern.NewSet(c.Patterns...)
	for _, w := range l.Waiters[:l.queuePosition(c.Ticket)] {
		if overlaps(w, set) {
			n++
		}
	}
	return n
}

// HeldUpUntil returns when the last of the leases in a waiter's way, and of those ahead
// of it, expires. That is the zero time if there are none.
func (l *Ledger) HeldUpUntil(w *Record, ahead []*Record) (until time.Time) {
	set := pattern.NewSet(w.Parsed()...)
	for _, r := range slices.Concat(l.Leases.Near(set), ahead) {
		end := r.ExpiresAt
		if r.Status != lease.Waiting {
			end = end.Add(r.Grace())
		}
		if end.After(until) && (r.Agent != w.Agent || r.Run() != "" || w.Run() != "") && overlaps(r, set) {
			until = end
		}
	}
	return until
}

// PlaceLapses reports whether other machines will have dropped a ticket from the queue by then.
func (l *Ledger) PlaceLapses(ticket string, by time.Time) bool {
	i := l.queuePosition(ticket)
	return i < len(l.Waiters) && l.Waiters[i].Pushed.Before(by)
}

// Waiting returns the queue.
func (l *Ledger) Waiting(now time.Time) []lease.Lease {
	return l.views(l.Waiters, now)
}

// WaitingFor returns the waiters that a's leases hold up.
func (l *Ledger) WaitingFor(a Actor, now time.Time) []lease.Lease {
	return l.views(slices.DeleteFunc(slices.Clone(l.Waiters), func(w *Record) bool {
		return w.Agent == a.Name || !slices.ContainsFunc(l.Overlapping(pattern.NewSet(w.Parsed()...)), func(r *Record) bool {
			return a.canRelease(r) && !r.Tolerates(w)
		})
	}), now)
}

// InTheWay returns the agents that stop agent, or its ticket, from having patterns.
func (l *Ledger) InTheWay(agent, ticket string, patterns []string, now time.Time) (agents []string) {
	wanted := &Record{Lease: lease.Lease{Agent: agent, Patterns: patterns}}
	if i := l.queuePosition(ticket); i < len(l.Waiters) {
		wanted.Private = l.Waiters[i].Private
	}
	for _, c := range l.Conflicts(wanted.actor(), wanted.Parsed(), ticket, now) {
		if !slices.Contains(agents, c.Holder.Agent) {
			agents = append(agents, c.Holder.Agent)
		}
	}
	return agents
}

// AheadOf returns the waiters that should have gone before r, a lease of another ledger.
func (l *Ledger) AheadOf(r *Record) []*Record {
	return l.waitersForPaths(r.actor(), Claim{Ticket: r.Ticket, Run: r.Run(), Within: r.Within}, pattern.NewSet(Unpooled(r.Parsed())...))
}

// waitersForPaths is waitersAhead without a's own runs and its rivals, with which it may share paths.
func (l *Ledger) waitersForPaths(a Actor, c Claim, set *pattern.Set) []*Record {
	return slices.DeleteFunc(l.waitersAhead(c.stalls(a.Name), set, c.Ticket), func(w *Record) bool { return w.Agent == a.Name || a.rivals(w) })
}

// waitersAhead returns the waiters that a claim must let go first before it takes set.
// One that waits for a party that the claim stalls, even through others, is not among
// them, or the two would wait for each other for ever.
func (l *Ledger) waitersAhead(stalled []party, set *pattern.Set, ticket string) []*Record {
	ahead := slices.DeleteFunc(slices.Clone(l.Waiters[:l.queuePosition(ticket)]), func(w *Record) bool {
		return slices.Contains(stalled, w.party()) || !overlaps(w, set)
	})
	if len(ahead) == 0 {
		return nil
	}
	behind := l.waitGraph(true).behind(stalled)
	return slices.DeleteFunc(ahead, func(w *Record) bool { return behind[w.party()] != nil })
}
