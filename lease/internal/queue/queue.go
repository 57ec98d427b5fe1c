// Package queue keeps a claim waiting until it can be granted. The order of the
// queue is the ledger's to decide.
package queue

import (
	"context"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/share"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/work"
)

// A Waiter is one claim that is willing to wait.
type Waiter struct {
	State *state.Store
	Share *share.Link
	Work  *work.Finder
	Claim ledger.Claim

	// Ask makes the claim, and returns what it must wait for, if anything.
	Ask func(context.Context, ledger.Claim) ([]lease.Conflict, error)
	// Waiting, unless it is nil, is told about once a second what the claim waits for.
	Waiting func([]lease.Conflict)

	unlock func() // the ticket
	place  share.Place
	rank   int // how many rivals were ahead at the last look
}

// Each write wakes every waiter, so a long queue would spend its time looking. One that
// is not near the front first rests, for less than those ahead of it need to take their turns.
const (
	front        = 4
	restPerRival = 25 * time.Millisecond
)

// Wait asks until there is nothing to wait for. If its patience runs out first, it
// returns what is still in the way.
func (w *Waiter) Wait(ctx context.Context, patience time.Duration) ([]lease.Conflict, error) {
	w.Claim.Ticket, w.Claim.Since, w.unlock = w.Claim.NewID(), w.State.Now(), func() {}
	w.place = share.Place{Ticket: w.Claim.Ticket, Since: w.Claim.Since}
	defer w.leave(context.WithoutCancel(ctx))
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	conflicts, err := w.ask(ctx)
	for err == nil && len(conflicts) > 0 {
		untilChange := w.State.Watch(state.LeasesRef)
		if conflicts, err = w.look(ctx); err != nil || len(conflicts) == 0 {
			break
		}
		if w.Waiting != nil {
			w.Waiting(conflicts)
		}
		if w.rest(waiting) != nil || untilChange(waiting) != nil {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			return conflicts, w.giveUp(ctx, conflicts)
		}
		w.remote().KeepPlace(waiting, &w.place)
	}
	return conflicts, err
}

func (w *Waiter) rest(ctx context.Context) error {
	return state.Sleep(ctx, min(time.Duration(w.rank-front)*restPerRival, 2*state.RecheckEvery))
}

func (w *Waiter) remote() share.Remote { return w.Share.RemoteFor(w.Claim.Patterns) }

// ask makes the claim, which joins the queue if it is denied.
func (w *Waiter) ask(ctx context.Context) (_ []lease.Conflict, err error) {
	if !w.State.Memos.Waiting(w.Claim.Ticket) { // at first, or if the private folder was deleted
		w.unlock()
		if w.unlock, err = w.State.Memos.LockTicket(w.Claim.Ticket); err != nil {
			// Taking the writers' lock gives the better error for a read-only repository.
			return nil, w.State.Change(ctx, func(*state.View) error { return err })
		}
	}
	conflicts, err := w.Ask(ctx, w.Claim)
	if err == nil && len(conflicts) > 0 {
		w.remote().KeepPlace(ctx, &w.place)
	}
	return conflicts, err
}

// look asks again only if the paths are free, or the claim has lost its place.
// Until then it takes no lock, so that a long queue does not slow the writers down.
func (w *Waiter) look(ctx context.Context) ([]lease.Conflict, error) {
	v, err := w.Work.WithHolds(w.State, w.Claim.Patterns).Read(ctx)
	if err != nil {
		return nil, err
	}
	w.rank = v.Rank(w.Claim)
	if conflicts := v.Obstacles(v.Actor, w.Claim, v.Now); len(conflicts) > 0 {
		if err := v.Enqueue(v.Actor, w.Claim, conflicts, v.Now); err != nil || !v.Changed {
			return conflicts, err
		}
	}
	return w.ask(ctx)
}

func (w *Waiter) giveUp(ctx context.Context, conflicts []lease.Conflict) error {
	return w.State.Change(ctx, func(v *state.View) error {
		v.Leave(w.Claim.Ticket)
		v.Deny(v.Actor, conflicts, nil, w.Claim.Reason, v.Now)
		return nil
	})
}

// leave wakes those behind us at once. They would notice by themselves in a second.
func (w *Waiter) leave(ctx context.Context) {
	defer w.unlock()
	if _, err := w.State.Try(ctx, func(v *state.View) { v.Leave(w.Claim.Ticket) }); err == nil {
		w.remote().LeaveQueue(ctx)
	}
}
