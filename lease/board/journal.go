package board

import (
	"context"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/notes"
	"github.com/git-dibs/git-dibs/lease/internal/share"
	"github.com/git-dibs/git-dibs/lease/internal/state"
)

// Log returns the newest n events, or all if n is negative, oldest first. It
// ends with any expiries that no writer has stored yet, whose numbers and ids
// are not final.
func (b *Board) Log(ctx context.Context, n int) ([]lease.Event, error) {
	b.share.Remote().Refresh(ctx, share.FreshFor)
	v, err := b.state.Read(ctx)
	if err != nil {
		return nil, err
	}
	if n < 0 {
		return b.state.Events(ctx, v, 0)
	}
	return b.state.Events(ctx, v, v.Journal.Seq-int64(n))
}

// Follow passes the newest n events to each, and then every new one, once. It
// returns when ctx ends or each fails.
func (b *Board) Follow(ctx context.Context, n int, each func(lease.Event) error) error {
	journal := state.Follower{Backlog: n}
	return b.Watch(ctx, func() error {
		b, err := b.Reopen(ctx)
		if err != nil {
			return err
		}
		b.share.Remote().Watch(ctx)
		v, err := b.state.Read(ctx)
		if err == nil && len(v.NewEvents) > 0 {
			_, _ = b.state.StoreExpiries(ctx) // if we may not write, they come when someone else does
			v, err = b.state.Read(ctx)
		}
		if err != nil {
			return err
		}
		events, _, err := journal.Next(ctx, b.state, v)
		for _, e := range events {
			if err := each(e); err != nil {
				return err
			}
		}
		return err
	})
}

// Watch calls changed at once, then whenever the leases or notes have been
// written, and at least once a second, since expiry needs no write. It returns
// when ctx ends or changed fails.
func (b *Board) Watch(ctx context.Context, changed func() error) error {
	for {
		untilChange := b.state.Watch(state.LeasesRef, notes.Ref)
		if err := changed(); err != nil {
			return err
		}
		if err := untilChange(ctx); err != nil {
			return err
		}
	}
}
