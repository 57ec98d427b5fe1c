package ledger

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

// This file has what a decision must know of other machines. Package replica
// merges a ledger with the remote's.

// A Link is what a clone knows of the remote that it shares through.
type Link struct {
	Target string `json:"target"`           // the remote and its ref
	Commit string `json:"commit,omitempty"` // the version that was last merged
	Pushed Mark   `json:"pushed,omitzero"`  // our newest push that is known to have landed
	Read   Cursor `json:"read,omitzero"`    // the last of the remote's events that we have
	Notes  string `json:"notes,omitempty"`  // our notes blob, when the remote last had all of it
	Behind bool   `json:"behind,omitempty"` // the remote's leases or waiters lack a change of ours

	NewWork bool      `json:"new_work,omitempty"` // its published work does
	Offered time.Time `json:"offered,omitzero"`   // when that was last the reason for a push
}

// A Mark is the remote's record of one clone's last push. A clone's Seq only
// grows, even if the ref is deleted or rolled back.
type Mark struct {
	Seq   int64     `json:"seq"`
	Event string    `json:"event,omitempty"` // the last event from its outbox
	At    time.Time `json:"at"`              // by its own clock
}

// A Cursor is a place in the remote's journal. After the remote's ref has been rolled
// back, the same number names another event, which the id shows.
type Cursor struct {
	Seq int64  `json:"seq"`
	ID  string `json:"id"`
}

// Foreign reports whether origin is another clone.
func (l *Ledger) Foreign(origin string) bool {
	return origin != "" && origin != l.Clone
}

// HeldHere reports whether r's holder may be on this machine, and heldElsewhere
// whether it may be on another. Both can be true: a lease can be handed over,
// and a chosen name is the same agent everywhere.
func (l *Ledger) HeldHere(r *Record) bool {
	if !l.Foreign(r.Origin) {
		return true
	}
	a := l.agent(r.Agent)
	return a != nil && !l.Foreign(a.Origin)
}

func (l *Ledger) heldElsewhere(r *Record) bool {
	if l.Link == nil || l.Foreign(r.Origin) {
		return l.Foreign(r.Origin)
	}
	a := l.agent(r.Agent)
	return a != nil && l.Foreign(a.Origin)
}

// MaxSkew is the most that two machines' clocks may differ.
const MaxSkew = 30 * time.Second

// Grace is how long another machine's lease is respected after its expiry, in
// case our clock is ahead of its holder's. A short lease gets less, so that
// others do not wait many times its term.
func (r *Record) Grace() time.Duration {
	return min(MaxSkew, r.term()/10)
}

// maxOutbox bounds the events that pile up while the remote is out of reach.
const maxOutbox = 2000

// post queues an event for the remote. When the outbox is full, the older half
// is dropped, but for releases, which the remote must hear of.
func (l *Ledger) post(e Entry) {
	if e.Details.Lease != nil {
		if e.Details.Lease = new(Public(*e.Details.Lease)); len(e.Details.Lease.Patterns) == 0 {
			return
		}
	}
	if asked := e.Details.Patterns; slices.ContainsFunc(asked, Pooled) {
		if e.Details.Patterns = slices.DeleteFunc(slices.Clone(asked), Pooled); len(e.Details.Patterns) == 0 && e.Details.Lease == nil {
			return
		}
	}
	if Pooled(e.Details.Path) {
		e.Details.Path = ""
	}
	e.Details.Worktree = FolderName(e.Details.Worktree)
	l.Outbox.Add(&e)
	if len(l.Outbox.rows)%maxOutbox == 0 {
		idle := slices.DeleteFunc(l.Outbox.All(), func(e *Entry) bool { return e.Kind == lease.EventRelease })
		l.Outbox.Remove(idle[:len(idle)/2]...)
	}
}

// Unpushed reports whether the remote lacks something that cannot wait for a
// later push, as denials, expiries and commits can.
func (l *Ledger) Unpushed() bool {
	return l.Link != nil && (l.Link.Behind || slices.ContainsFunc(l.Outbox.All(), func(e *Entry) bool {
		return e.Kind != lease.EventDeny && e.Kind != lease.EventExpire && e.Kind != lease.EventCommit
	}))
}

// Public returns a lease as other machines may see it.
func Public(v lease.Lease) lease.Lease {
	v.Worktree, v.Provisional = FolderName(v.Worktree), false
	v.Patterns = slices.DeleteFunc(slices.Clone(v.Patterns), Pooled)
	return v
}

// FolderName returns as much of a worktree's path as other machines may see.
func FolderName(path string) string {
	_, name := filepath.Split(path)
	return name
}

// Target returns the remote and the ref that l is linked to, or "".
func (l *Ledger) Target() string {
	if l.Link == nil {
		return ""
	}
	return l.Link.Target
}
