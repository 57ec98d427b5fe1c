package ledger

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"
)

// A Link is what a clone knows of the remote that it shares through.
type Link struct {
	Target string `json:"target"`           // the remote and its ref
	Commit string `json:"commit,omitempty"` // the version that was last merged
	Pushed Mark   `json:"pushed,omitzero"`  // our newest push that is known to have landed
	Read   cursor `json:"read,omitzero"`    // the last of the remote's events that we have
	Notes  string `json:"notes,omitempty"`  // our notes blob, when the remote last had all of it
	Behind bool   `json:"behind,omitempty"` // the remote's leases or waiters lack a change of ours
}

// A Mark is the remote's record of one clone's last push. A clone's Seq only
// grows, even if the ref is deleted or rolled back.
type Mark struct {
	Seq   int64     `json:"seq"`
	Event string    `json:"event,omitempty"` // the last event from its outbox
	At    time.Time `json:"at"`              // by its own clock
}

// Target returns the remote's ref that l is linked to, or "".
func (l *Ledger) Target() string {
	if l.Link == nil {
		return ""
	}
	return l.Link.Target
}

// Join links l to a remote, on which none of its leases is confirmed yet. The
// first time, the clone gets its id, and the names derived so far take it on;
// Join returns those, old to new, or else nil.
func (l *Ledger) Join(target string) map[string]string {
	if l.Target() == target {
		return nil
	}
	l.Link, l.outbox, l.changed = &Link{Target: target, Behind: true}, table[Entry]{}, true
	var renamed map[string]string
	if l.Clone == "" {
		l.Clone, renamed = NewID()[:cloneIDSize], map[string]string{}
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
	l.renameCallers(rename)
	return renamed
}

func (l *Ledger) renameCallers(rename func(*string)) {
	for _, s := range l.Sessions {
		rename(&s.Name)
	}
	for _, x := range l.losses.all() {
		rename(&x.Lease.Agent)
	}
}

// Unlink makes l the authority again. It keeps its leases and its names.
func (l *Ledger) Unlink() {
	if l.Link != nil {
		l.Link, l.outbox, l.changed = nil, table[Entry]{}, true
	}
}

// Two clones with one id would have the same derived names, and both win a
// claim. Copying a clone's folder, or a machine's disk, makes just that.
const cloneIDSize = 6

// Disown makes l, which was copied to the folder home, a clone of its own. All
// that it holds belongs to the original. Readers cannot store the new id, so it
// is one that each of them arrives at.
func (l *Ledger) Disown(home string) {
	sum := sha256.Sum256([]byte(l.Clone + home))
	l.Clone, l.Home = hex.EncodeToString(sum[:])[:cloneIDSize], home
	l.leases.remove(slices.DeleteFunc(l.leases.all(), (*Record).travels)...)
	for _, r := range l.leases.all() {
		r.private = private{Pushed: r.Pushed}
	}
	l.Sessions, l.Waiters, l.outbox = nil, nil, table[Entry]{}
	if l.Link != nil {
		l.Link.Commit, l.Link.Pushed = "", Mark{}
	}
}

// hasTwin reports whether a push in this clone's name was another's.
func (l *Ledger) hasTwin(m Mark) bool {
	ours := l.Link.Pushed
	return ours.Seq > 0 && m.Seq > ours.Seq && m.Event != ours.Event &&
		!slices.ContainsFunc(l.outbox.all(), func(e *Entry) bool { return e.ID == m.Event })
}

// secede leaves the clone's id, and its confirmed leases, to a twin that has
// pushed under it. What is not confirmed goes on under a new id.
func (l *Ledger) secede() {
	old := l.Clone
	l.Clone, l.Link.Pushed = NewID()[:cloneIDSize], Mark{}
	rename := func(name *string) {
		if base, ok := strings.CutSuffix(*name, "@"+old); ok {
			*name = l.Qualify(base)
		}
	}
	for _, r := range slices.Concat(l.leases.all(), l.Waiters) {
		switch {
		case r.Origin != old:
		case r.Pushed.IsZero():
			r.Origin = l.Clone
			rename(&r.Agent)
		default:
			r.private = private{Pushed: r.Pushed}
		}
	}
	for _, a := range l.agents.all() {
		if a.Origin == old {
			a.Origin = l.Clone
			rename(&a.Name)
		}
	}
	for _, e := range l.outbox.all() {
		e.Origin = l.Clone
		rename(&e.Agent)
		if v := e.Details.Lease; v != nil {
			rename(&v.Agent)
		}
	}
	l.renameCallers(rename)
}

// foreign reports whether origin is another clone.
func (l *Ledger) foreign(origin string) bool {
	return origin != "" && origin != l.Clone
}

// heldHere reports whether r's holder may be on this machine, and heldElsewhere
// whether it may be on another. Both can be true: a lease can be handed over,
// and a chosen name is the same agent everywhere.
func (l *Ledger) heldHere(r *Record) bool {
	if !l.foreign(r.Origin) {
		return true
	}
	a := l.agent(r.Agent)
	return a != nil && !l.foreign(a.Origin)
}

func (l *Ledger) heldElsewhere(r *Record) bool {
	if l.Link == nil || l.foreign(r.Origin) {
		return l.foreign(r.Origin)
	}
	a := l.agent(r.Agent)
	return a != nil && l.foreign(a.Origin)
}
