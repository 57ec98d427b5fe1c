// Package ledger holds the state in refs/dibs/leases and refs/dibs/notes, and
// makes every decision about it. It does no I/O and reads no clock: a decision
// is a function of the state, the request and the time, so a writer that loses
// a compare-and-swap only has to make it again.
package ledger

import (
	"crypto/rand"
	"encoding/hex"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/unmerged"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A Ledger is one version of the leases, with the agents, waiters and newest
// events that must change in the same swap. The zero Ledger is empty.
type Ledger struct {
	head
	leases    table[Record]
	agents    table[Agent]
	losses    table[loss]
	published table[Publication]
	events    table[Entry]
	outbox    table[Entry] // events that the remote has yet to get

	changed bool
	fresh   []lease.Event
}

// head is the part of a ledger that stays small, and is always decoded.
type head struct {
	stamp
	Clone    string          `json:"clone,omitempty"`
	Home     string          `json:"home,omitempty"` // the git folder that Clone belongs to
	Link     *Link           `json:"link,omitempty"`
	Clones   map[string]Mark `json:"clones,omitempty"` // on the remote only
	Sessions []*Session      `json:"sessions,omitempty"`
	Waiters  []*Record       `json:"waiters,omitempty"` // first come, first
	Journal  journal         `json:"journal"`
}

// A Record is a lease as it is stored.
type Record struct {
	lease.Lease
	Term       int64          `json:"term,omitempty"`       // in seconds; what a renewal grants
	Fixed      bool           `json:"fixed,omitempty"`      // its length was chosen, so no session renews or ends it
	Everywhere bool           `json:"everywhere,omitempty"` // automatic, yet as strong as an explicit claim
	Hold       *unmerged.Work `json:"hold,omitempty"`       // what must reach trunk for it to end
	Origin     string         `json:"origin,omitempty"`     // the clone that answers for it
	private

	parsed []pattern.Pattern
}

// private is the part of a record that never leaves its machine.
type private struct {
	Checkout string    `json:"checkout,omitempty"`
	Session  string    `json:"session,omitempty"`
	Sub      string    `json:"sub,omitempty"`
	Separate bool      `json:"separate,omitempty"` // it will be released on its own, so no other claim may rest on it
	Joint    bool      `json:"joint,omitempty"`    // claimed again from outside its session, which it therefore outlasts
	Past     []string  `json:"past,omitempty"`     // holds that it may overlap, having their work
	Ticket   string    `json:"ticket,omitempty"`   // its claim's place in the queue, until the remote confirms it
	Pushed   time.Time `json:"pushed,omitzero"`    // the last expiry that the remote confirmed
}

// Changed reports whether any decision has left something to write.
func (l *Ledger) Changed() bool { return l.changed }

// Persist asks for what Sweep has done to be written.
func (l *Ledger) Persist() { l.changed = l.changed || len(l.fresh) > 0 }

// Fresh returns the events that decisions have added since l was read.
func (l *Ledger) Fresh() []lease.Event { return l.fresh }

// Leases returns the live leases.
func (l *Ledger) Leases(now time.Time) []lease.Lease {
	return l.views(l.leases.all(), now)
}

// view returns a record as callers see it.
func (l *Ledger) view(r *Record, now time.Time) lease.Lease {
	v := r.Lease
	v.Provisional = l.Link != nil && r.Status == lease.Active && r.travels() && !r.Pushed.After(now)
	return v
}

func (l *Ledger) views(records []*Record, now time.Time) []lease.Lease {
	views := make([]lease.Lease, len(records))
	for i, r := range records {
		views[i] = l.view(r, now)
	}
	return views
}

// travels reports whether r reaches beyond the checkout in which it was made.
func (r *Record) travels() bool { return !r.Automatic || r.Everywhere }

func (r *Record) term() time.Duration { return time.Duration(r.Term) * time.Second }

// patterns returns r's patterns, which were checked when r was made or read.
func (r *Record) patterns() []pattern.Pattern {
	if r.parsed == nil {
		for _, s := range r.Patterns {
			p, _ := pattern.Parse(s)
			r.parsed = append(r.parsed, p)
		}
	}
	return r.parsed
}

func (r *Record) setPatterns(patterns []pattern.Pattern) {
	r.Patterns, r.parsed = spell(patterns), patterns
}

func spell(patterns []pattern.Pattern) []string {
	spelled := make([]string, len(patterns))
	for i, p := range patterns {
		spelled[i] = p.String()
	}
	return spelled
}

// NewID returns a random id for a lease, a note or an event.
func NewID() string {
	var id [8]byte
	_, _ = rand.Read(id[:]) // never fails
	return hex.EncodeToString(id[:])
}
