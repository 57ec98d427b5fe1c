package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/identity"
)

// MaxSkew is the most that two machines' clocks may differ.
const MaxSkew = 30 * time.Second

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
		return l.foreign(r.Origin) && now.Before(r.ExpiresAt.Add(r.leeway()))
	})
	l.leases.remove(expired...)
	for _, r := range expired {
		r.Status = lease.Expired
		l.lose(r, lease.TimedOut, "", now)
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
	l.Waiters = slices.DeleteFunc(l.Waiters, func(w *Record) bool {
		if l.foreign(w.Origin) {
			return !now.Before(w.ExpiresAt)
		}
		return !v.Waiting(w.ID)
	})
	l.agents.remove(l.agents.find(over)...)
	l.losses.remove(l.losses.find(over)...)
	l.published.remove(l.published.find(over)...)
}

// leeway is how long another machine's lease is respected after its expiry, in
// case our clock is ahead of its holder's.
func (r *Record) leeway() time.Duration {
	return min(MaxSkew, r.term()/10)
}

// foreign reports whether origin is another clone.
func (l *Ledger) foreign(origin string) bool {
	return origin != "" && origin != l.Clone
}
