package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/identity"
)

// Liveness tells a ledger which sessions, waiters and runs are still running.
type Liveness struct {
	Gone    func(identity.Process) bool
	Resting func(client string, p identity.Process) time.Time // since when it has had no turn, if that is known
	Waiting func(ticket string) bool                          // a waiter on this machine is still there
	// Running is known only for a run on this machine.
	Running func(run string) (running, known bool)
}

// Expire ends whatever is over by now. Every reader does it in memory, and the
// next writer stores the result.
func (l *Ledger) Expire(v Liveness, now time.Time) {
	// Tidying alone is no reason to write.
	defer func(changed bool) { l.Changed = changed }(l.Changed)

	resources := l.resourceLeases()
	l.dropForeignPools(resources)
	l.followRuns(resources, v, now)
	l.yieldResources(resources, now)

	over := func(s *summary) bool { return s.expires <= now.UnixMilli() }
	expired := slices.DeleteFunc(l.Leases.find(over), func(r *Record) bool {
		return now.Before(r.ExpiresAt.Add(r.Grace())) && l.heldElsewhere(r)
	})
	l.Leases.Remove(expired...)
	for _, r := range expired {
		r.Status = lease.Expired
		if l.HeldHere(r) {
			l.Lose(r, lease.TimedOut, "", now)
		}
		if !l.Foreign(r.Origin) { // else its own machine journals it
			l.recordLease(lease.EventExpire, r.Agent, r, lease.Details{Cause: lease.TimedOut}, now)
		}
	}

	for _, s := range slices.Clone(l.Sessions) {
		if v.Gone(s.Process) {
			l.endSession(s, now)
		} else if since := v.Resting(s.Client, s.Process); !since.IsZero() {
			l.endTurnsBefore(s, since, now)
		}
	}
	l.Sessions = slices.DeleteFunc(l.Sessions, func(s *Session) bool { return s.idle(now) })
	l.Waiters = slices.DeleteFunc(l.Waiters, func(w *Record) bool { return l.Foreign(w.Origin) && !now.Before(w.ExpiresAt) })
	for _, w := range slices.Clone(l.Waiters) {
		if !l.Foreign(w.Origin) && !v.Waiting(w.ID) {
			l.Leave(w.ID)
		}
	}
	l.Agents.Remove(l.Agents.find(over)...)
	l.Losses.Remove(l.Losses.find(over)...)
	l.Published.Remove(l.Published.find(over)...)
}
