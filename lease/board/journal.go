package board

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

// Log returns the newest n events, or all if n is negative, oldest first. It
// ends with any expiries that no writer has stored yet, whose numbers and ids
// are not final.
func (b *Board) Log(ctx context.Context, n int) ([]lease.Event, error) {
	b.refresh(ctx, freshFor)
	v, err := b.read(ctx)
	if err != nil {
		return nil, err
	}
	if n < 0 {
		return b.events(ctx, v, 0)
	}
	return b.events(ctx, v, v.LastEvent()-int64(n))
}

// Follow passes the newest n events to each, and then every new one, once. It
// returns when ctx ends or each fails.
func (b *Board) Follow(ctx context.Context, n int, each func(lease.Event) error) error {
	var cursor int64
	started := false
	passed := map[string]time.Time{} // sharing again brings the remote's events again
	return b.Watch(ctx, func() error {
		b, err := b.reopen(ctx, b.opts.Warn)
		if err != nil {
			return err
		}
		b.refresh(ctx, recheckEvery)
		v, err := b.read(ctx)
		if err != nil {
			return err
		}
		// Only a stored event has its number, so store the expiries if we may.
		if len(v.Fresh()) > 0 && b.change(ctx, func(v *view) error { v.Persist(); return nil }) == nil {
			if v, err = b.read(ctx); err != nil {
				return err
			}
		}
		last := v.LastEvent() - int64(len(v.Fresh()))
		switch {
		case !started && n >= 0:
			cursor = last - int64(n)
		case last < cursor: // the ref was deleted
			cursor = 0
		}
		events, err := b.events(ctx, v, cursor)
		if err != nil {
			return err
		}
		for _, e := range events {
			if _, again := passed[e.ID]; again || e.Seq > last {
				continue
			}
			passed[e.ID] = e.At
			if err := each(e); err != nil {
				return err
			}
		}
		if last != cursor {
			maps.DeleteFunc(passed, func(_ string, at time.Time) bool { return v.now.Sub(at) > ledger.JournalRetention })
		}
		cursor, started = last, true
		return nil
	})
}

// events returns v's events after a sequence number.
func (b *Board) events(ctx context.Context, v *view, after int64) ([]lease.Event, error) {
	entries, err := v.Entries(after, b.segmentReader(ctx))
	// A writer may have merged a segment into a newer one since v was read.
	for previous := v.blob; err != nil; {
		l, blob, _ := b.load(ctx)
		if l == nil || blob == previous {
			return nil, unreadable("journal", err)
		}
		previous = blob
		entries, err = l.Entries(after, b.segmentReader(ctx))
	}
	events := []lease.Event{}
	known := map[string]bool{} // sharing again brings the remote's events again
	for _, e := range slices.DeleteFunc(entries, func(e *ledger.Entry) bool { return v.now.Sub(e.At) > ledger.JournalRetention }) {
		if !known[e.ID] {
			known[e.ID] = true
			events = append(events, e.Event)
		}
	}
	return events, nil
}
