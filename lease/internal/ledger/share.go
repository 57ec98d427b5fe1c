package ledger

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

// maxOutbox bounds the events that pile up while the remote is out of reach.
const maxOutbox = 2000

// A Link is what a clone knows of the remote that it shares through.
type Link struct {
	Target  string `json:"target"`            // the remote and its ref
	Commit  string `json:"commit,omitempty"`  // the version that was last merged
	Epoch   string `json:"epoch,omitempty"`   // the remote's, which changes when its ref is made anew
	Pushed  int64  `json:"pushed,omitempty"`  // the remote's seq at our last confirmed push
	Journal int64  `json:"journal,omitempty"` // the last of the remote's events that we have
	Notes   string `json:"notes,omitempty"`   // our notes blob, when the remote last had all of it
	Behind  bool   `json:"behind,omitempty"`  // the remote lacks leases or waiters of ours
}

// A Mark is the remote's record of one clone's last push.
type Mark struct {
	Seq   int64     `json:"seq"`
	Event string    `json:"event,omitempty"` // the last event from its outbox
	At    time.Time `json:"at"`              // by its own clock
}

// Join links l to a remote. The first time, the clone gets its id, and the
// names derived so far take it on; Join returns those, old to new, or else nil.
func (l *Ledger) Join(target string) map[string]string {
	if l.Link != nil && l.Link.Target == target {
		return nil
	}
	l.Link, l.outbox, l.changed = &Link{Target: target, Behind: true}, table[Entry]{}, true
	var renamed map[string]string
	if l.Clone == "" {
		l.Clone, renamed = NewID()[:6], map[string]string{}
		for _, a := range l.agents.all() {
			if a.Origin = l.Clone; a.Derived {
				renamed[a.Name] = l.Qualify(a.Name)
			}
		}
	}
	rename := func(name *string) {
		if to, ok := renamed[*name]; ok {
			*name = to
		}
	}
	for _, r := range slices.Concat(l.leases.all(), l.Waiters) {
		if !l.foreign(r.Origin) {
			r.Origin, r.Pushed = l.Clone, time.Time{}
			rename(&r.Agent)
		}
	}
	for _, a := range l.agents.all() {
		rename(&a.Name)
	}
	for _, s := range l.Sessions {
		rename(&s.Name)
	}
	for _, x := range l.losses.all() {
		rename(&x.Lease.Agent)
	}
	return renamed
}

// Unlink makes l the authority again. It keeps its leases and its names.
func (l *Ledger) Unlink() {
	if l.Link != nil {
		l.Link, l.outbox, l.changed = nil, table[Entry]{}, true
	}
}

// post queues an event for the remote. When the outbox is full the oldest
// event that changes nothing there makes way.
func (l *Ledger) post(e Entry) {
	if e.Details.Lease != nil {
		e.Details.Lease = new(public(*e.Details.Lease))
	}
	l.outbox.add(&e)
	if len(l.outbox.rows)%maxOutbox == 0 {
		idle := slices.DeleteFunc(l.outbox.all(), func(e *Entry) bool { return e.Kind == lease.EventRelease })
		l.outbox.remove(idle[:len(idle)/2]...)
	}
}

// Unpushed reports whether the remote lacks something that cannot wait for a
// later push, as denials and expiries can.
func (l *Ledger) Unpushed() bool {
	return l.Link != nil && (l.Link.Behind || slices.ContainsFunc(l.outbox.all(), func(e *Entry) bool {
		return e.Kind != lease.EventDeny && e.Kind != lease.EventExpire
	}))
}

// Backlog returns the number of events that the remote has yet to get.
func (l *Ledger) Backlog() int { return len(l.outbox.rows) }

// Outgoing returns the version that should follow base on the remote: l, less
// what is private to this machine. l must have been rebased on base, which
// Outgoing takes apart.
func (l *Ledger) Outgoing(base *Ledger, now time.Time) *Ledger {
	next := &Ledger{events: base.events, published: l.published}
	next.stamp, next.Journal, next.Epoch = base.stamp, base.Journal, base.Epoch
	if next.Epoch == "" {
		next.Epoch = NewID()
	}
	for _, r := range l.leases.all() {
		if r.travels() {
			next.leases.add(r.outgoing())
		}
	}
	for _, w := range l.Waiters {
		if w = w.outgoing(); !l.foreign(w.Origin) {
			w.ExpiresAt = now.Add(WaiterTerm)
		}
		next.Waiters = append(next.Waiters, w)
	}
	for _, a := range l.agents.all() {
		a := *a
		a.Worktree = folderName(a.Worktree)
		next.agents.add(&a)
	}

	mark := Mark{Seq: base.Seq + 1, Event: base.Clones[l.Clone].Event, At: now}
	for _, e := range l.outbox.all() {
		mark.Event = next.append(*e).ID
	}
	next.Clones = map[string]Mark{}
	maps.Copy(next.Clones, base.Clones)
	maps.DeleteFunc(next.Clones, func(_ string, m Mark) bool { return now.Sub(m.At) > JournalRetention })
	next.Clones[l.Clone] = mark
	return next
}

func (r *Record) outgoing() *Record {
	out := *r
	out.Lease, out.private = public(r.Lease), private{}
	return &out
}

func public(v lease.Lease) lease.Lease {
	v.Worktree, v.Provisional = folderName(v.Worktree), false
	return v
}

func folderName(path string) string {
	_, name := filepath.Split(path)
	return name
}

// Skew returns a clone whose clock disagrees with ours by more than MaxSkew,
// judged from the remote's ledger, and by how much it is at least ahead of ours
// (or, if negative, behind). A push cannot have happened after now, nor before
// one that it followed.
func (l *Ledger) Skew(self string, now time.Time) (clone string, ahead time.Duration) {
	ours, pushed := l.Clones[self]
	for _, id := range slices.Sorted(maps.Keys(l.Clones)) {
		switch m := l.Clones[id]; {
		case id == self:
		case m.At.Sub(now) > MaxSkew:
			return id, m.At.Sub(now)
		case pushed && m.Seq < ours.Seq && m.At.Sub(ours.At) > MaxSkew,
			pushed && m.Seq > ours.Seq && ours.At.Sub(m.At) > MaxSkew:
			return id, m.At.Sub(ours.At)
		}
	}
	return "", 0
}
