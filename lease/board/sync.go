package board

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/git-dibs/git-dibs/lease/prose"
)

const (
	// freshFor is how long a copy of the remote is good enough for a reader.
	freshFor = 5 * time.Second
	// downFor is how long hooks leave a remote alone once it is found down.
	downFor = 30 * time.Second
)

// The landmarks of sharing.
const (
	fetched = "fetched" // our copy was last known to be current
	down    = "down"    // the remote was last found out of reach
	nudged  = "nudged"  // a sync was last asked for in the background
)

// Sync fetches the remote's state, and pushes whatever it lacks, such as word
// that this clone's work has landed.
func (b *Board) Sync(ctx context.Context) error {
	if !b.shared() {
		return errors.New("this clone is not shared; start with 'git dibs share <remote>'")
	}
	if err := b.exchange(ctx, flush); err != nil {
		return err
	}
	// Asking git comes second, so that it keeps no claim waiting.
	marked, err := b.recordLandings(ctx)
	b.warn(err)
	_, settled, err := try(ctx, b, func(v *view) (struct{}, error) {
		b.settleHolds(ctx, v, nil)
		return struct{}{}, nil
	})
	if err != nil || !marked && !settled {
		return err
	}
	return b.exchange(ctx, pushFirst)
}

// refresh fetches if our copy is older than maxAge, and reports whether it
// asked. If it cannot, it warns how old the copy is.
func (b *Board) refresh(ctx context.Context, maxAge time.Duration) (asked bool) {
	now := b.now()
	if !b.shared() || b.memory.within(maxAge, fetched, now) {
		return false
	}
	if b.knownDown(now) {
		b.warnStale(fmt.Errorf("%w %s", errUnreachable, b.address().remote))
		return true
	}
	b.warnStale(b.exchange(ctx, glance))
	return true
}

// knownDown reports whether a hook should not wait for the remote again yet.
func (b *Board) knownDown(now time.Time) bool {
	return b.opts.Hook && b.memory.within(downFor, down, now)
}

func (b *Board) warnStale(err error) {
	if err == nil {
		return
	}
	if at := b.memory.touched(landmark, fetched); at.IsZero() {
		b.warn(fmt.Errorf("using a copy of unknown age: %w", err))
	} else {
		b.warn(fmt.Errorf("using a copy that is %s old: %w", prose.Span(b.now().Sub(at)), err))
	}
}

// push sends what a call has written. What cannot be sent stays in the outbox.
func (b *Board) push(ctx context.Context) {
	if b.shared() && !b.knownDown(b.now()) {
		b.warnUnsent(b.exchange(ctx, pushFirst))
	}
}

func (b *Board) warnUnsent(err error) {
	if err != nil {
		b.warn(fmt.Errorf("stored here, to be sent at the next sync: %w", err))
	}
}

// pushLater is push for a caller that should not wait for the network.
func (b *Board) pushLater(ctx context.Context) {
	if b.shared() && b.opts.SyncLater != nil {
		b.opts.SyncLater(b)
	} else {
		b.push(ctx)
	}
}

// refreshLater has an old copy refreshed in the background, so that notes from
// other machines reach an agent that only edits files that it holds.
func (b *Board) refreshLater(now time.Time) {
	if b.shared() && b.opts.SyncLater != nil && !b.knownDown(now) &&
		!b.memory.within(freshFor, fetched, now) && !b.memory.within(freshFor, nudged, now) {
		b.memory.touch(landmark, nudged, now)
		b.opts.SyncLater(b)
	}
}
