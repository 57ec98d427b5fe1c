package replica

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

// Join links l to a remote, on which none of its leases is confirmed yet. The
// first time, the clone gets its id, and the names derived so far take it on;
// Join returns those, old to new, or else nil.
func (l Replica) Join(target string) map[string]string {
	if l.Target() == target {
		return nil
	}
	l.Link, l.Outbox, l.Changed = &ledger.Link{Target: target, Behind: true}, ledger.Table[ledger.Entry]{}, true
	var renamed map[string]string
	if l.Clone == "" {
		l.Clone, renamed = ledger.NewID()[:cloneIDSize], map[string]string{}
		for _, a := range l.Agents.All() {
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
	for _, r := range slices.Concat(l.Leases.All(), l.Waiters) {
		if !l.Foreign(r.Origin) {
			r.Origin, r.Pushed = l.Clone, time.Time{}
			rename(&r.Agent)
		}
	}
	for _, a := range l.Agents.All() {
		rename(&a.Name)
	}
	l.renameCallers(rename)
	return renamed
}

func (l Replica) renameCallers(rename func(*string)) {
	for _, s := range l.Sessions {
		rename(&s.Name)
	}
	for _, x := range l.Losses.All() {
		rename(&x.Lease.Agent)
	}
}

// Unlink ends the sharing, so that l alone decides again. It keeps its leases and its names.
func (l Replica) Unlink() {
	if l.Link != nil {
		l.Link, l.Outbox, l.Changed = nil, ledger.Table[ledger.Entry]{}, true
	}
}

// Two clones with one id would have the same derived names, and both win a
// claim. Copying a clone's folder, or a machine's disk, makes just that.
const cloneIDSize = 6

// BecomeCopy makes l, which was copied to the folder home, a clone of its own. Its
// leases stay with the original. The new id is computed and not random, because a
// reader cannot store it, and the next reader must get the same one.
func (l Replica) BecomeCopy(home string) {
	sum := sha256.Sum256([]byte(l.Clone + home))
	l.Clone, l.Home = hex.EncodeToString(sum[:])[:cloneIDSize], home
	l.Leases.Remove(slices.DeleteFunc(l.Leases.All(), (*ledger.Record).BindsEverywhere)...)
	for _, r := range l.Leases.All() {
		r.Private = ledger.Private{Pushed: r.Pushed}
	}
	l.Sessions, l.Waiters, l.Outbox = nil, nil, ledger.Table[ledger.Entry]{}
	if l.Link != nil {
		l.Link.Commit, l.Link.Pushed = "", ledger.Mark{}
	}
}

// pushedByCopy reports whether the last push under this clone's id came from a
// copy of it on another machine.
func (l Replica) pushedByCopy(m ledger.Mark) bool {
	ours := l.Link.Pushed
	return ours.Seq > 0 && m.Seq > ours.Seq && m.Event != ours.Event &&
		!slices.ContainsFunc(l.Outbox.All(), func(e *ledger.Entry) bool { return e.ID == m.Event })
}

// takeNewCloneID leaves the clone's id, and its confirmed leases, to the copy that
// has pushed under it. What is not confirmed goes on under a new id.
func (l Replica) takeNewCloneID() {
	old := l.Clone
	l.Clone, l.Link.Pushed = ledger.NewID()[:cloneIDSize], ledger.Mark{}
	rename := func(name *string) {
		if base, ok := strings.CutSuffix(*name, "@"+old); ok {
			*name = l.Qualify(base)
		}
	}
	for _, r := range slices.Concat(l.Leases.All(), l.Waiters) {
		switch {
		case r.Origin != old:
		case r.Pushed.IsZero():
			r.Origin = l.Clone
			rename(&r.Agent)
		default:
			r.Private = ledger.Private{Pushed: r.Pushed}
		}
	}
	for _, a := range l.Agents.All() {
		if a.Origin == old {
			a.Origin = l.Clone
			rename(&a.Name)
		}
	}
	for _, e := range l.Outbox.All() {
		e.Origin = l.Clone
		rename(&e.Agent)
		if v := e.Details.Lease; v != nil {
			rename(&v.Agent)
		}
	}
	l.renameCallers(rename)
}
