package replica

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

// A waiter does not push to show that it is alive. It expires on the remote a short while
// after its turn must have come, and whoever moves that time, by a renewal or a release,
// moves the expiry in the same push.

// outgoingWaiters returns the queue for next, which has its leases and its marks.
func (l Replica) outgoingWaiters(base, next *ledger.Ledger, now time.Time) []*ledger.Record {
	var queue []*ledger.Record
	for _, local := range l.Waiters {
		if !local.Shared() {
			continue
		}
		w := public(local)
		turn := later(now, next.HeldUpUntil(w, queue))
		switch {
		case !l.Foreign(w.Origin): // it may also wait for leases that stay on this machine
			w.ExpiresAt = later(turn, l.HeldUpUntil(local, nil)).Add(ledger.WaiterTurn)
		case turn.After(now):
			w.ExpiresAt = turn.Add(ledger.WaiterTurn)
		case wasHeldUp(base, w.ID):
			w.ExpiresAt = earlier(w.ExpiresAt, now.Add(ledger.WaiterTurn))
		}
		w.ExpiresAt = earlier(w.ExpiresAt, next.Clones[w.Origin].At.Add(ledger.WaiterTerm))
		queue = append(queue, w)
	}
	return queue
}

// wasHeldUp reports whether the remote showed what a waiter waited for. If not, only
// its own machine knows when its turn comes.
func wasHeldUp(remote *ledger.Ledger, ticket string) bool {
	i := slices.IndexFunc(remote.Waiters, func(w *ledger.Record) bool { return w.ID == ticket })
	return i >= 0 && !remote.HeldUpUntil(remote.Waiters[i], remote.Waiters[:i]).IsZero()
}

func later(a, b time.Time) time.Time { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }

func earlier(a, b time.Time) time.Time { return slices.MinFunc([]time.Time{a, b}, time.Time.Compare) }

// jumpsQueue reports whether r was claimed just now, from a copy that lacked
// someone who waits for it on another machine.
func (l Replica) jumpsQueue(r *ledger.Record, remote *ledger.Ledger, now time.Time) bool {
	return r.Ticket != "" && now.Sub(r.CreatedAt) < ledger.WaiterTurn &&
		slices.ContainsFunc(remote.AheadOf(r), func(w *ledger.Record) bool {
			return l.Foreign(w.Origin) && w.ExpiresAt.After(now)
		})
}

// rebaseWaiters takes the remote's order. Only this clone knows which of its own waiters are left.
func (l Replica) rebaseWaiters(remote *ledger.Ledger) {
	ours := slices.DeleteFunc(l.Waiters, func(w *ledger.Record) bool { return l.Foreign(w.Origin) })
	l.Waiters = nil
	for _, w := range remote.Waiters {
		switch i := slices.IndexFunc(ours, func(o *ledger.Record) bool { return o.ID == w.ID }); {
		case i >= 0:
			ours[i].Pushed = w.ExpiresAt
			l.Waiters = append(l.Waiters, ours[i])
			ours = slices.Delete(ours, i, i+1)
		case l.Foreign(w.Origin):
			l.Waiters = append(l.Waiters, new(*w))
		default:
			l.Link.Behind = true
		}
	}
	for _, w := range ours {
		at := len(l.Waiters)
		// One that another machine took for dead gets its place back, and one for a pool keeps it.
		for (!w.Pushed.IsZero() || !w.Shared()) && at > 0 && l.Waiters[at-1].CreatedAt.After(w.CreatedAt) {
			at--
		}
		l.Waiters, l.Link.Behind = slices.Insert(l.Waiters, at, w), l.Link.Behind || w.Shared()
	}
}
