package ledger

import (
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

// clockSlack is how far a clock may be corrected without that counting as a step.
const clockSlack = time.Minute

// ClockStep returns how far the clock has stepped back since l was stored, or 0.
func (l *Ledger) ClockStep(now time.Time) time.Duration {
	step := l.Written.Sub(now)
	// A release that does not keep that time may have stored it, but no lease lasts this long.
	latest := now.Add(lease.MaxTTL + clockSlack)
	for _, r := range l.Leases.find(func(s *summary) bool { return s.expires > latest.UnixMilli() }) {
		if !l.Foreign(r.Origin) {
			step = max(step, r.ExpiresAt.Add(-r.longest()).Sub(now))
		}
	}
	if step < clockSlack {
		return 0
	}
	return step
}

// FollowClock gives each lease of this clone at most its own term from the moment at which
// the clock was found to have stepped back. No one can tell how much of that it has used.
func (l *Ledger) FollowClock(found time.Time) {
	for _, r := range l.Leases.All() {
		left := r.longest()
		if l.Written.After(found) { // it may have been extended by more than its term
			left = max(left, min(r.ExpiresAt.Sub(l.Written), lease.MaxTTL))
		}
		if until := found.Add(left); !l.Foreign(r.Origin) && r.ExpiresAt.After(until) {
			r.ExpiresAt, r.Shortened = until, true
		}
	}
	for _, s := range l.Sessions {
		if s.SeenAt.After(found) {
			s.SeenAt = found
		}
	}
	for _, a := range l.Agents.All() {
		if a.LastSeen.After(found) && !l.Foreign(a.Origin) {
			a.LastSeen = found
		}
	}
}

func (r *Record) longest() time.Duration {
	if r.Hold != nil || r.Term == 0 {
		return lease.MaxTTL
	}
	return r.term()
}
