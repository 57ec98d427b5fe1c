package replica

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

// acknowledge empties the outbox up to the last event of a push that landed.
// That is how one whose reply was lost is not applied twice.
func (l Replica) acknowledge(m ledger.Mark) {
	if m.Seq <= l.Link.Pushed.Seq {
		return
	}
	outbox := l.Outbox.All()
	l.Outbox.Remove(outbox[:slices.IndexFunc(outbox, func(e *ledger.Entry) bool { return e.ID == m.Event })+1]...)
	l.Link.Pushed = m
}

// endOutrun ends a lease that another machine has beaten to the remote, which
// gets no more word of it.
func (l Replica) endOutrun(r *ledger.Record, now time.Time) {
	l.Lose(r, lease.Outrun, "", now)
	l.Outbox.Remove(slices.DeleteFunc(l.Outbox.All(), func(e *ledger.Entry) bool {
		return e.Details.Lease == nil || e.Details.Lease.ID != r.ID || e.Kind == lease.EventRelease
	})...)
	r.Status = lease.Released
	l.RecordLocal(lease.EventRelease, r.Agent, lease.Details{Lease: new(r.Lease), Cause: lease.Outrun}, now)
}
