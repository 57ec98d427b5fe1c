package state

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

// Events returns v's events after a sequence number, oldest first.
func (s *Store) Events(ctx context.Context, v *View, after int64) ([]lease.Event, error) {
	entries, err := v.Journal.Entries(after, s.Segments(ctx))
	// A writer may have merged a segment into a newer one since v was read.
	for previous := v.blob; err != nil; {
		l, blob, _ := s.load(ctx)
		if l == nil || blob == previous {
			return nil, Unreadable("journal", err)
		}
		previous = blob
		entries, err = l.Journal.Entries(after, s.Segments(ctx))
	}
	events := []lease.Event{}
	known := map[string]bool{} // sharing again brings the remote's events again
	for _, e := range entries {
		if !known[e.ID] && v.Now.Sub(e.At) <= ledger.JournalRetention {
			known[e.ID], events = true, append(events, e.Event)
		}
	}
	return events, nil
}

// LastStored returns the number of the newest event that was in the journal when v was read.
func (v *View) LastStored() int64 { return v.Journal.Seq - int64(len(v.NewEvents)) }

// A Follower reads the journal as it grows, and returns each event once.
type Follower struct {
	Backlog int // how many of the events from before its start to return; negative for all

	cursor int64
	passed map[string]time.Time // sharing again brings the remote's events again
}

// Next returns the events that have been stored since it was last called. An expiry
// that v has only worked out is left for later, as its number and id are not final.
// restarted says that the ref was deleted, so that the journal has begun again.
func (f *Follower) Next(ctx context.Context, s *Store, v *View) (events []lease.Event, restarted bool, _ error) {
	stored := v.LastStored()
	if restarted = stored < f.cursor; restarted {
		f.cursor = 0
	}
	if f.passed == nil {
		if f.passed = map[string]time.Time{}; f.Backlog >= 0 {
			f.cursor = stored - int64(f.Backlog)
		}
	}
	all, err := s.Events(ctx, v, f.cursor)
	if err != nil || stored == f.cursor {
		return nil, restarted, err
	}
	for _, e := range all {
		if _, again := f.passed[e.ID]; !again && e.Seq <= stored {
			f.passed[e.ID], events = e.At, append(events, e)
		}
	}
	maps.DeleteFunc(f.passed, func(_ string, at time.Time) bool { return v.Now.Sub(at) > ledger.JournalRetention })
	f.cursor = stored
	return events, restarted, nil
}

// Segments returns the way to read this clone's segments of the journal.
func (s *Store) Segments(ctx context.Context) ledger.SegmentReader {
	return func(name string) ([]byte, error) {
		blob, err := s.Refs.Read(ctx, name)
		if err == nil && blob.ID == "" {
			err = errors.New("it is missing")
		}
		return blob.Data, err
	}
}

// dropSegments deletes the segments that v no longer names.
func (s *Store) dropSegments(ctx context.Context, v *View) error {
	names, err := s.Refs.List(ctx, ledger.SegmentPrefix)
	if err != nil {
		return err
	}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !v.Journal.Obsolete(name) }) {
		id, err := s.Refs.Resolve(ctx, name)
		if err == nil {
			err = v.Writer.Delete(ctx, name, id)
		}
		if err != nil {
			return fmt.Errorf("dropping an old part of the journal: %w", err)
		}
	}
	return nil
}

// Mentions reports whether a recent event is about a lease that passes test.
func (s *Store) Mentions(ctx context.Context, v *View, test func(*lease.Lease) bool) (bool, error) {
	events, err := s.Events(ctx, v, max(0, v.Journal.Seq-10_000))
	return slices.ContainsFunc(events, func(e lease.Event) bool { return e.Details.Lease != nil && test(e.Details.Lease) }), err
}
