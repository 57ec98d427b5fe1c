package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/identity"
)

// Vitals answer what a ledger cannot know by itself.
type Vitals struct {
	Gone    func(identity.Process) bool
	Waiting func(ticket string) bool // a waiter on this machine is still there
}

// Sweep ends whatever is over by now. Every reader does it in memory, and the
// next writer stores the result.
func (l *Ledger) Sweep(v Vitals, now time.Time) {
	// Tidying alone is no reason to write.
	defer func(changed bool) { l.changed = changed }(l.changed)

	over := func(s *summary) bool { return s.expires <= now.UnixMilli() }
	expired := slices.DeleteFunc(l.leases.find(over), func(r *Record) bool {
		return now.Before(r.ExpiresAt.Add(r.leeway())) && l.heldElsewhere(r)
	})
	l.leases.remove(expired...)
	for _, r := range expired {
		r.Status = lease.Expired
		if l.heldHere(r) {
			l.lose(r, lease.TimedOut, "", now)
		}
		if !l.foreign(r.Origin) { // else its own machine journals it
			l.recordLease(lease.EventExpire, r.Agent, r, lease.Details{Cause: lease.TimedOut}, now)
		}
	}

	for _, s := range slices.Clone(l.Sessions) {
		if v.Gone(s.Process) {
			l.endSession(s, now)
		}
	}
	l.Sessions = slices.DeleteFunc(l.Sessions, func(s *Session) bool { return s.idle(now) })
	l.Waiters = slices.DeleteFunc(l.Waiters, func(w *Record) bool { return l.foreign(w.Origin) && !now.Before(w.ExpiresAt) })
	for _, w := range slices.Clone(l.Waiters) {
		if !l.foreign(w.Origin) && !v.Waiting(w.ID) {
			l.Leave(w.ID)
		}
	}
	l.agents.remove(l.agents.find(over)...)
	l.losses.remove(l.losses.find(over)...)
	l.published.remove(l.published.find(over)...)
}
