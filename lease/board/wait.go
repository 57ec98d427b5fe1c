package board

import (
	"context"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

const (
	// pollEvery is how often a waiter looks for a write. A look is one system call.
	pollEvery = 20 * time.Millisecond
	// recheckEvery is how often it looks for what comes without a write: an
	// expiry, a death, a merge, or a change on the remote.
	recheckEvery = time.Second
)

// wait queues a claim until it is granted or its time is up.
func (b *Board) wait(ctx context.Context, c ledger.Claim, req ClaimRequest) (Grant, error) {
	c.Ticket, c.Since = ledger.NewID(), b.now()
	q := &queuer{Board: b, claim: c, drop: func() {}}
	defer q.leave(ctx)
	patience, cancel := context.WithTimeout(ctx, req.Wait)
	defer cancel()

	g, err := q.ask(ctx)
	for err == nil && len(g.Conflicts) > 0 {
		stamp := b.store.Stamp(leasesRef)
		var due bool
		if g.Conflicts, due, err = q.look(ctx); err != nil {
			break
		}
		if due {
			g, err = q.ask(ctx)
		}
		if err != nil || len(g.Conflicts) == 0 {
			break
		}
		if req.Waiting != nil {
			req.Waiting(g.Conflicts)
		}
		if b.sleep(patience, func() bool { return b.store.Stamp(leasesRef) != stamp }) != nil {
			if ctx.Err() != nil {
				return Grant{}, context.Cause(ctx)
			}
			return g, q.giveUp(ctx, g.Conflicts)
		}
		q.poll(patience)
	}
	return g, err
}

// A queuer keeps one claim's place in the queue.
type queuer struct {
	*Board
	claim  ledger.Claim
	drop   func() // lets go of the ticket
	pushed time.Time
}

// ask makes the claim, which joins the queue if it is denied.
func (q *queuer) ask(ctx context.Context) (Grant, error) {
	if !q.memory.waiting(q.claim.Ticket) { // at first, or if the private folder was deleted
		q.drop()
		var err error
		if q.drop, err = q.memory.holdTicket(q.claim.Ticket); err != nil {
			// The store gives the better error for a read-only repository.
			return Grant{}, q.change(ctx, func(*view) error { return err })
		}
	}
	g, err := q.Board.claim(ctx, q.claim)
	if err == nil && !g.Granted {
		q.poll(ctx)
	}
	return g, err
}

// look returns what the claim waits for, and whether to ask again: because it
// is free, or because it has lost its place. It takes no lock, so that a long
// queue does not slow the writers down.
func (q *queuer) look(ctx context.Context) (_ []lease.Conflict, due bool, _ error) {
	v, err := q.read(ctx)
	if err != nil {
		return nil, false, err
	}
	q.settleHolds(ctx, v, q.claim.Patterns)
	conflicts := v.Conflicts(v.actor, q.claim.Patterns, q.claim.Ticket, v.now)
	if len(conflicts) == 0 {
		return nil, true, nil
	}
	err = v.Enqueue(v.actor, q.claim, conflicts, v.now)
	return conflicts, v.Changed(), err
}

// poll keeps up with the remote, and shows it that the waiter is alive.
func (q *queuer) poll(ctx context.Context) {
	if !q.shared() {
		return
	}
	if now := q.now(); now.Sub(q.pushed) > ledger.WaiterTerm/3 {
		q.pushed = now
		_ = q.exchange(ctx, pushAlways) // the claim itself reports an outage
	} else if !q.memory.within(recheckEvery/2, fetched, now) && !q.memory.within(freshFor, down, now) {
		_ = q.exchange(ctx, fetchOnly)
	}
}

func (q *queuer) giveUp(ctx context.Context, conflicts []lease.Conflict) error {
	return q.change(ctx, func(v *view) error {
		v.Leave(q.claim.Ticket)
		v.Deny(v.actor, conflicts, q.claim.Reason, v.now)
		return nil
	})
}

// leave wakes those behind us at once. They would notice by themselves in a second.
func (q *queuer) leave(ctx context.Context) {
	defer q.drop()
	ctx = context.WithoutCancel(ctx)
	_, _, err := try(ctx, q.Board, func(v *view) (struct{}, error) {
		v.Leave(q.claim.Ticket)
		return struct{}{}, nil
	})
	if err == nil && !q.memory.within(freshFor, down, q.now()) {
		q.push(ctx)
	}
}

// sleep returns when woken says so, after recheckEvery, or when ctx ends.
func (b *Board) sleep(ctx context.Context, woken func() bool) error {
	tick := time.NewTicker(pollEvery)
	defer tick.Stop()
	for range recheckEvery / pollEvery {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-tick.C:
		}
		if woken() {
			break
		}
	}
	return nil
}

// Watch calls changed at once, then whenever the leases or notes have been
// written, and at least once a second, since expiry needs no write. It returns
// when ctx ends or changed fails.
func (b *Board) Watch(ctx context.Context, changed func() error) error {
	stamps := func() string { return b.store.Stamp(leasesRef) + b.store.Stamp(notesRef) }
	for {
		before := stamps()
		if err := changed(); err != nil {
			return err
		}
		if err := b.sleep(ctx, func() bool { return stamps() != before }); err != nil {
			return err
		}
	}
}
