package board

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/prose"
)

const (
	// freshFor is how long a copy of the remote is good enough for a reader.
	freshFor = 5 * time.Second
	// readerPatience is how long a reader waits for a fresher one.
	readerPatience = 5 * time.Second
	// downFor is how long hooks leave a remote alone once it is found down.
	downFor = 30 * time.Second
)

// The landmarks of sharing.
const (
	fetched = "fetched" // our copy was last known to be current
	down    = "down"    // the remote was last found out of reach
	nudged  = "nudged"  // a sync was last asked for in the background
)

func (b *Board) shared() bool { return b.settings.Remote != "" }

// shareTarget names the remote's ref, so that the ledger can tell when it changes.
func (b *Board) shareTarget() string { return b.settings.Remote + " " + b.settings.RemoteRef }

// join makes a ledger that is about to be written agree with the settings.
func (b *Board) join(ctx context.Context, v *view) error {
	if !b.shared() {
		return nil
	}
	renamed := v.Join(b.shareTarget())
	if renamed == nil {
		return nil
	}
	v.actor = v.Identify(b.caller)
	all, _ := b.worktrees()
	for _, w := range all {
		name := b.checkoutName(w)
		b.memory.forget(seen, name) // no one answers to the bare name any more
		renamed[name] = v.Qualify(name)
	}
	_, err := b.editNotes(ctx, v.writer, func(book *ledger.Notebook) error {
		book.Rename(renamed)
		return nil
	})
	return err
}

// Sync fetches the remote's state, and pushes whatever it lacks.
func (b *Board) Sync(ctx context.Context) error {
	if !b.shared() {
		return errors.New("this clone is not shared; start with 'git dibs share <remote>'")
	}
	return b.exchange(ctx, flush)
}

// refresh fetches if our copy is older than maxAge, and reports whether it
// asked. If it cannot, it warns how old the copy is.
func (b *Board) refresh(ctx context.Context, maxAge time.Duration) (asked bool) {
	now := b.now()
	if !b.shared() || b.memory.within(maxAge, fetched, now) {
		return false
	}
	if b.knownDown(now) {
		b.warnStale(fmt.Errorf("%w %s", errUnreachable, b.settings.Remote))
		return true
	}
	if !b.opts.Interactive {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, readerPatience)
		defer cancel()
	}
	b.warnStale(b.exchange(ctx, fetchFirst))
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
	if !b.shared() || b.knownDown(b.now()) {
		return
	}
	if err := b.exchange(ctx, pushFirst); err != nil {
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
