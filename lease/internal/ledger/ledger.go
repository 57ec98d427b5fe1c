// Package ledger holds the state in refs/dibs/leases, and makes every decision
// about leases. It does no I/O and reads no clock: a decision is a function of the
// state, the request and the time, so a writer that loses a compare-and-swap only
// has to make it again.
package ledger

import (
	"crypto/rand"
	"encoding/hex"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

// A Ledger is one version of the leases, with the agents, waiters and newest
// events that must change in the same swap. The zero Ledger is empty.
type Ledger struct {
	head
	Leases    Table[Record]
	Agents    Table[Agent]
	Losses    Table[Loss]
	Published Table[Publication]
	Outbox    Table[Entry] // events that the remote has yet to get

	Changed   bool          // a decision has left something to write
	NewEvents []lease.Event // those that were added since the ledger was read
}

// head is the part of a ledger that stays small, and is always decoded.
type head struct {
	Stamp
	Clone    string          `json:"clone,omitempty"`
	Home     string          `json:"home,omitempty"` // the git folder that Clone belongs to
	Link     *Link           `json:"link,omitempty"`
	Clones   map[string]Mark `json:"clones,omitempty"` // on the remote only
	Sessions []*Session      `json:"sessions,omitempty"`
	Waiters  []*Record       `json:"waiters,omitempty"` // first come, first
	Journal  Journal         `json:"journal"`

	// Written is when this version was stored, by this machine's clock.
	Written time.Time `json:"written,omitzero"`
	// Worktrees is the version of git's list of worktrees that the leases have been checked against.
	Worktrees int64 `json:"worktrees,omitempty"`
}

// LiveLeases returns the live leases.
func (l *Ledger) LiveLeases(now time.Time) []lease.Lease {
	return l.views(l.Leases.All(), now)
}

// view returns a record as callers see it.
func (l *Ledger) view(r *Record, now time.Time) lease.Lease {
	v := r.Lease
	v.Provisional = l.Link != nil && r.Status == lease.Active && r.Shared() && !r.Pushed.After(now)
	v.ByPerson = r.Beside != "" && l.session(r.Beside) != nil
	v.ByRun = r.Run() != ""
	return v
}

func (l *Ledger) views(records []*Record, now time.Time) []lease.Lease {
	views := make([]lease.Lease, len(records))
	for i, r := range records {
		views[i] = l.view(r, now)
	}
	return views
}

// NewID returns a random id for a lease, a note or an event.
func NewID() string {
	var id [8]byte
	_, _ = rand.Read(id[:]) // never fails
	return hex.EncodeToString(id[:])
}

// Lease returns the live lease with that id.
func (l *Ledger) Lease(id string, now time.Time) (lease.Lease, bool) {
	if found := l.withPrefix(id); len(found) == 1 {
		return l.view(found[0], now), true
	}
	return lease.Lease{}, false
}
