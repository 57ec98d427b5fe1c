package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

// A Renewal asks for more time.
type Renewal struct {
	TTL   time.Duration
	Fixed bool   // the asker chose the TTL; else a lease with a longer term gets that
	ID    string // only this lease, if set
}

// Renew extends a's explicit leases, and returns those that it has lost to
// other agents since it last asked.
func (l *Ledger) Renew(a Actor, req Renewal, now time.Time) (renewed []lease.Lease, lost []lease.Loss) {
	l.MarkSeen(a, "", now)
	renewed = []lease.Lease{}
	for _, r := range l.named(a) {
		if r.Automatic || r.Hold != nil || req.ID != "" && r.ID != req.ID {
			continue
		}
		ttl := req.TTL
		if !req.Fixed {
			ttl = max(ttl, r.term())
		}
		l.extend(r, ttl, req.Fixed, now)
		renewed = append(renewed, l.view(r, now))
	}
	return renewed, l.TakeLosses(a, req.ID, now)
}

// KeepAlive renews those of an active agent's leases that have under half
// their term left, and records that its session is still live.
func (l *Ledger) KeepAlive(a Actor, now time.Time) {
	dueBy := func(t time.Time) []*Record {
		due := l.Leases.find(func(s *summary) bool { return a.ownsRow(s) && s.renew != 0 && s.renew <= t.UnixMilli() })
		return slices.DeleteFunc(due, a.keptOutBy)
	}
	due := dueBy(now)
	if len(due) > 0 && l.Link != nil { // a renewal costs a push, so the others go with it
		due = dueBy(now.Add(lease.MaxTTL))
	}
	for _, r := range due {
		l.extend(r, r.term(), false, now)
	}
	if s := a.session; s != nil && (now.Sub(s.SeenAt) > sessionRefresh || a.unstored || !slices.Contains(l.Sessions, s)) {
		l.MarkSeen(a, "", now)
	}
}

// extend makes r last for ttl from now, unless it already lasts longer. Either
// way, a lease that is given a TTL no longer ends with its session.
func (l *Ledger) extend(r *Record, ttl time.Duration, fixed bool, now time.Time) {
	if until := now.Add(ttl); until.After(r.ExpiresAt) {
		r.ExpiresAt = until
		if fixed {
			r.Term = seconds(ttl)
		}
	}
	r.Fixed = r.Fixed || fixed
	r.Renewals++
	r.Origin = l.Clone
	l.recordLease(lease.EventRenew, r.Agent, r, lease.Details{}, now)
}
