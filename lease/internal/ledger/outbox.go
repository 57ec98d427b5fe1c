package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

// maxOutbox bounds the events that pile up while the remote is out of reach.
const maxOutbox = 2000

// post queues an event for the remote. When the outbox is full, the older half
// of the events that change nothing there make way.
func (l *Ledger) post(e Entry) {
	if e.Details.Lease != nil {
		e.Details.Lease = new(public(*e.Details.Lease))
	}
	e.Details.Worktree = folderName(e.Details.Worktree)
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

// acknowledge empties the outbox up to the last event of a push that landed.
// That is how one whose reply was lost is not applied twice.
func (l *Ledger) acknowledge(m Mark) {
	if m.Seq <= l.Link.Pushed.Seq {
		return
	}
	outbox := l.outbox.all()
	l.outbox.remove(outbox[:slices.IndexFunc(outbox, func(e *Entry) bool { return e.ID == m.Event })+1]...)
	l.Link.Pushed = m
}

// Lease returns the live lease with that id.
func (l *Ledger) Lease(id string, now time.Time) (lease.Lease, bool) {
	if found := l.withPrefix(id); len(found) == 1 {
		return l.view(found[0], now), true
	}
	return lease.Lease{}, false
}

// Withdraw ends a lease whose claim failed for want of the remote's
// confirmation. The remote will hear of that, in case a push that we gave up on
// lands after all. The claimer has its answer, so there is no loss to tell of.
func (l *Ledger) Withdraw(a Actor, id string, now time.Time) {
	for _, r := range l.withPrefix(id) {
		if r.Pushed.IsZero() {
			l.end([]*Record{r}, r.Agent, lease.Details{Cause: lease.Unconfirmed}, now)
		}
	}
	l.losses.remove(slices.DeleteFunc(l.losses.find(a.ownsRow), func(x *loss) bool { return x.Lease.ID != id })...)
	l.changed = true
}

// concede ends a lease that another machine has beaten to the remote, which
// gets no more word of it.
func (l *Ledger) concede(r *Record, now time.Time) {
	l.lose(r, lease.Outrun, "", now)
	l.outbox.remove(slices.DeleteFunc(l.outbox.all(), func(e *Entry) bool {
		return e.Details.Lease == nil || e.Details.Lease.ID != r.ID || e.Kind == lease.EventRelease
	})...)
	r.Status = lease.Released
	l.recordLocal(lease.EventRelease, r.Agent, lease.Details{Lease: new(r.Lease), Cause: lease.Outrun}, now)
}
