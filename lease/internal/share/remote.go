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

// downFor is how long hooks leave a remote alone once it is found down.
const downFor = 30 * time.Second

// A gitRemote is the [Remote] of a clone that shares. This file says when it uses
// the network, and exchange.go how.
type gitRemote struct {
	*Link
	to Address
}

// These memos have the times at which our copy was last known to be current, the
// remote was last found out of reach, and a sync was last started in the background.
func (l *Link) fetched() memo.File { return l.state.Memos.File(memo.When, "fetched") }
func (l *Link) down() memo.File    { return l.state.Memos.File(memo.When, "down") }
func (l *Link) nudged() memo.File  { return l.state.Memos.File(memo.When, "nudged") }

func (r *gitRemote) Address() Address    { return r.to }
func (r *gitRemote) SyncedAt() time.Time { return r.fetched().Time() }

func (r *gitRemote) Refresh(ctx context.Context, maxAge time.Duration) bool {
	switch {
	case r.fetched().Within(maxAge, r.state.Now()):
		return false
	case r.knownDown():
		r.warnStale(fmt.Errorf("%w %s", errUnreachable, r.to.Remote))
	default:
		r.warnStale(r.exchange(ctx, quickFetch))
	}
	return true
}

func (r *gitRemote) RefreshIf(ctx context.Context, lacks func(*state.View) bool) {
	if v, err := r.state.Read(ctx); err == nil && lacks(v) {
		r.Refresh(ctx, 0)
	}
}

// RefreshLater is how notes from other machines reach an agent that only edits
// files that it holds.
func (r *gitRemote) RefreshLater() {
	now := r.state.Now()
	if r.SyncLater != nil && !r.knownDown() && !r.fetched().Within(FreshFor, now) && !r.nudged().Within(FreshFor, now) {
		r.nudged().Touch(now)
		r.SyncLater()
	}
}

func (r *gitRemote) Push(ctx context.Context) bool {
	if r.knownDown() {
		return false
	}
	r.warnUnsent(r.exchange(ctx, pushFirst))
	return true
}

func (r *gitRemote) PushLater(ctx context.Context) {
	if r.SyncLater != nil {
		r.SyncLater()
	} else {
		r.Push(ctx)
	}
}

func (r *gitRemote) Sync(ctx context.Context, after func() (bool, error)) error {
	if err := r.exchange(ctx, everything); err != nil {
		return err
	}
	if wrote, err := after(); err != nil || !wrote {
		return err
	}
	return r.exchange(ctx, pushFirst)
}

func (r *gitRemote) flush(ctx context.Context) { r.state.Warn(r.exchange(ctx, everything)) }

// KeepPlace leaves it to the claim itself to report an outage.
func (r *gitRemote) KeepPlace(ctx context.Context, pushed *time.Time) {
	if now := r.state.Now(); now.Sub(*pushed) > ledger.WaiterTerm/3 {
		*pushed = now
		_ = r.exchange(ctx, pushAlways)
	} else if !r.fetched().Within(state.RecheckEvery/2, now) && !r.down().Within(FreshFor, now) {
		_ = r.exchange(ctx, fetchOnly)
	}
}

func (r *gitRemote) LeaveQueue(ctx context.Context) {
	if !r.down().Within(FreshFor, r.state.Now()) {
		r.Push(ctx)
	}
}

// knownDown reports whether a hook should not wait for the remote again yet.
func (r *gitRemote) knownDown() bool { return r.Hook && r.down().Within(downFor, r.state.Now()) }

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
