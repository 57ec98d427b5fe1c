package share

import (
	"context"
	"fmt"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// A gitRemote is the [Remote] of a clone that shares. This file says when it uses
// the network, and exchange.go how.
type gitRemote struct {
	*Link
	to Address
}

// The times of these memos say when something last happened.
func (l *Link) fetched() memo.File  { return l.when("fetched") }  // our copy was known to be current
func (l *Link) changed() memo.File  { return l.when("changed") }  // the remote had a new version
func (l *Link) down() memo.File     { return l.when("down") }     // it was found out of reach
func (l *Link) refused() memo.File  { return l.when("refused") }  // it would not take a push
func (l *Link) crowded() memo.File  { return l.when("crowded") }  // other clones were pushing at the same time
func (l *Link) nudged() memo.File   { return l.when("nudged") }   // a sync was started in the background, and has not got through
func (l *Link) trickled() memo.File { return l.when("trickled") } // one was started for what could have waited

func (l *Link) when(what string) memo.File { return l.state.Memos.File(memo.When, what) }

func (r *gitRemote) Address() Address    { return r.to }
func (r *gitRemote) SyncedAt() time.Time { return r.fetched().Time() }

func (r *gitRemote) Refresh(ctx context.Context, maxAge time.Duration) bool {
	if r.fetched().Within(maxAge, r.state.Now()) {
		return false
	}
	p := quickFetch
	if r.refused().Within(idleEvery, r.state.Now()) {
		p.push = never
	}
	r.warnStale(r.exchange(ctx, p))
	return true
}

func (r *gitRemote) RefreshIf(ctx context.Context, lacks func(*state.View) bool) {
	if v, err := r.state.Read(ctx); err == nil && lacks(v) {
		r.Refresh(ctx, 0)
	}
}

// RefreshLater is how notes from other machines reach an agent that only reads, or
// edits files that it holds.
func (r *gitRemote) RefreshLater() {
	if now := r.state.Now(); !r.fetched().Within(idleEvery, now) && !r.down().Within(idleEvery, now) {
		r.syncLater(idleEvery)
	}
}

func (r *gitRemote) Watch(ctx context.Context) {
	quiet := r.state.Now().Sub(r.changed().Time())
	r.Refresh(ctx, min(max(FreshFor, quiet/2), idleEvery))
}

// poll fetches for a caller that has waited for a change since some time, at least three
// times in a waiter's turn. It leaves it to the caller's last look to report an outage.
func (r *gitRemote) poll(ctx context.Context, since time.Time) {
	now := r.state.Now()
	every := min(max(state.RecheckEvery/2, now.Sub(since)/4), ledger.WaiterTurn/3-state.RecheckEvery/2)
	if !r.fetched().Within(every, now) && !r.down().Within(FreshFor, now) {
		_ = r.exchange(ctx, fetchOnly)
	}
}

func (r *gitRemote) Push(ctx context.Context) bool {
	err := r.knownDown(pushFirst)
	if err == nil {
		r.warnUnsent(r.exchange(ctx, pushFirst))
		return true
	}
	if r.unpushed(ctx) {
		if r.syncLater(transferPatience); !r.Hook {
			r.warnUnsent(err)
		}
	}
	return false
}

// PushLater sends what could wait for a later push, such as word of a commit, at most once a minute.
func (r *gitRemote) PushLater(ctx context.Context) {
	waited, _ := r.outage()
	switch now := r.state.Now(); {
	case r.SyncLater == nil:
		r.Push(ctx)
	case waited >= readerPatience: // syncs would pile up
		r.syncLater(transferPatience)
	case r.unpushed(ctx):
		r.SyncLater()
	case !r.trickled().Within(idleEvery, now):
		r.trickled().Touch(now)
		r.SyncLater()
	}
}

// unpushed reports whether the remote lacks something that cannot wait.
func (r *gitRemote) unpushed(ctx context.Context) bool {
	v, err := r.state.Read(ctx)
	return err != nil || v.Unpushed()
}

func (r *gitRemote) Sync(ctx context.Context, unattended bool, after func() (bool, error)) error {
	err := r.exchange(ctx, everything)
	// While it hung, others may have left their writes to it.
	if waited, _ := r.outage(); err != nil && unattended && waited >= readerPatience && r.unpushed(ctx) {
		r.nudged().Touch(r.state.Now())
		err = r.exchange(ctx, everything)
	}
	if err != nil {
		return err
	}
	if wrote, err := after(); err != nil || !wrote {
		return err
	}
	return r.exchange(ctx, pushFirst.insisting())
}

func (r *gitRemote) flush(ctx context.Context) { r.state.Warn(r.exchange(ctx, everything)) }

// KeepPlace pushes a place that is about to lapse. That happens after [ledger.WaiterTerm]
// without a push, or when a clone on an older release has cut it short.
func (r *gitRemote) KeepPlace(ctx context.Context, p *Place) {
	r.poll(ctx, p.Since)
	v, err := r.state.Read(ctx)
	if err != nil || v.Now.Sub(p.pushed) < FreshFor {
		return
	}
	if v.Unpushed() || v.PlaceLapses(p.Ticket, v.Now.Add(ledger.WaiterTurn/2)) {
		p.pushed = v.Now
		_ = r.exchange(ctx, pushAlways) // the claim itself reports an outage
	}
}

func (r *gitRemote) LeaveQueue(ctx context.Context) {
	if !r.down().Within(FreshFor, r.state.Now()) {
		r.Push(ctx)
	}
}

func (r *gitRemote) warnStale(err error) {
	if err == nil {
		return
	}
	if at := r.SyncedAt(); at.IsZero() {
		r.state.Warn(fmt.Errorf("using a copy of unknown age: %w", err))
	} else {
		r.state.Warn(fmt.Errorf("using a copy that is %s old: %w", prose.Span(r.state.Now().Sub(at)), err))
	}
}

func (r *gitRemote) warnUnsent(err error) {
	if err != nil {
		r.state.Warn(fmt.Errorf("stored here, to be sent at the next sync: %w", err))
	}
}
