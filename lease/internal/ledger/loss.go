package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A Loss is kept for a day, so that the agent can be told of it.
type Loss struct {
	Lease    lease.Lease `json:"lease"`
	Cause    lease.Cause `json:"cause"`
	By       string      `json:"by,omitempty"`
	Session  string      `json:"session,omitempty"`
	At       time.Time   `json:"at"`
	Regained bool        `json:"regained,omitempty"` // all of it has been claimed again since
}

func (x Loss) summarize() summary {
	return summary{agent: x.Lease.Agent, session: x.Session, expires: x.At.Add(24 * time.Hour).UnixMilli()}
}

// Lose remembers that r ended without its holder's doing. An automatic claim
// is meant to run out.
func (l *Ledger) Lose(r *Record, cause lease.Cause, by string, now time.Time) {
	if r.Automatic && cause == lease.TimedOut {
		return
	}
	x := &Loss{Lease: r.Lease, Cause: cause, By: by, Session: r.Session, At: now}
	if x.Lease.Status = lease.Released; cause == lease.TimedOut {
		x.Lease.Status, x.At = lease.Expired, r.ExpiresAt
	}
	l.Losses.Add(x)
}

func (x *Loss) record() *Record { return &Record{Lease: x.Lease} }

// hasLost reports whether readings name a pattern of a lease that a has lost.
func (l *Ledger) hasLost(a Actor, readings []pattern.Pattern) bool {
	return slices.ContainsFunc(l.Losses.find(a.ownsRow), func(x *Loss) bool { return len(covered(x.record(), readings)) > 0 })
}

// regain notes which of a's losses its claim of the wanted keys makes good.
func (l *Ledger) regain(a Actor, wanted map[string]bool) {
	for _, x := range l.Losses.find(a.ownsRow) {
		x.Regained = x.Regained || subset(keys(x.record().Parsed()), wanted)
	}
}

// UntoldLosses returns those of a's lost leases for which untold is true, each with who has
// its paths now.
func (l *Ledger) UntoldLosses(a Actor, untold func(lease.Lease) bool, now time.Time) []lease.Loss {
	var losses []lease.Loss
	for _, x := range l.Losses.find(a.ownsRow) {
		if untold(x.Lease) {
			losses = append(losses, l.explain(a, x, now))
		}
	}
	return losses
}

func (l *Ledger) explain(a Actor, x *Loss, now time.Time) lease.Loss {
	set := pattern.NewSet(x.record().Parsed()...)
	holders := l.against(set, l.Leases.Near(set), now, a.deniedPathsBy)
	return lease.Loss{Lease: x.Lease, Cause: x.Cause, By: x.By, Holders: holders}
}

// TakeLosses forgets and returns the leases that another agent has taken
// from a, or only the one with that id.
func (l *Ledger) TakeLosses(a Actor, id string, now time.Time) []lease.Loss {
	lost := []lease.Loss{}
	var settled []*Loss
	for _, x := range l.Losses.find(a.ownsRow) {
		if x.Lease.Automatic || x.Regained || id != "" && x.Lease.ID != id {
			continue
		}
		set := pattern.NewSet(x.record().Parsed()...)
		regained := slices.ContainsFunc(l.Overlapping(set), func(r *Record) bool {
			return a.owns(r) && !r.CreatedAt.Before(x.At)
		})
		if e := l.explain(a, x, now); len(e.Holders) > 0 || x.Cause != lease.TimedOut && !regained {
			lost, settled = append(lost, e), append(settled, x)
		}
	}
	l.Losses.Remove(settled...)
	l.Changed = l.Changed || len(settled) > 0
	return lost
}
