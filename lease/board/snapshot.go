package board

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/notes"
	"github.com/git-dibs/git-dibs/lease/internal/state"
)

const (
	// snapshotEvents is how far back in the journal a snapshot reaches.
	snapshotEvents = 2000
	// snapshotPause keeps a busy fleet from making its viewer just as busy.
	snapshotPause = 200 * time.Millisecond
)

// A Snapshot is the whole fleet at one moment, as the live views draw it.
// Snapshots share their slices, so leave those unchanged.
type Snapshot struct {
	At         time.Time
	Repository string // its folder's name
	You        string

	Agents  []Activity    // in the order that they first came
	Leases  []lease.Lease // soonest expiry first
	Waiting []Waiter      // first come, first
	Notes   []lease.Note  // everyone's, oldest first
	Events  []lease.Event // the newest 2,000, oldest first

	// These take git to find, and so lag behind the rest.
	Files     []string // in HEAD
	Conflicts []lease.MergeConflict
	Forecast  bool // Conflicts is the answer of a forecast, even if it is empty

	// Problems say why a part of the snapshot is old or missing.
	Problems []string
}

// A Waiter is a place in the queue.
type Waiter struct {
	lease.Lease
	Behind []string // the agents in its way; none when its turn has just come
}

// Snapshots passes a snapshot to each at once, then within a second of every
// change, and at least every two. It marks no note as read and no agent as
// seen. It returns when ctx ends, each fails, or the first snapshot cannot be
// taken; later trouble is among the Problems of the last good one.
func (b *Board) Snapshots(ctx context.Context, each func(Snapshot) error) error {
	view := &liveView{board: b, journal: state.Follower{Backlog: snapshotEvents}}
	defer view.slow.start(ctx, b)()

	var s Snapshot
	return b.Watch(ctx, func() error {
		switch next, err := view.snapshot(ctx); {
		case err == nil:
			s = next
		case s.At.IsZero() || ctx.Err() != nil:
			return err
		default:
			s.At, s.Problems = b.state.Now(), []string{"this view is out of date: " + err.Error()}
		}
		if err := each(s); err != nil {
			return err
		}
		return state.Sleep(ctx, snapshotPause)
	})
}

// A liveView is what is kept from one snapshot to the next.
type liveView struct {
	board   *Board
	slow    background
	journal state.Follower
	events  []lease.Event
}

func (view *liveView) snapshot(ctx context.Context) (Snapshot, error) {
	b, err := view.board.reopen(ctx, view.board.opts.Warn)
	if err != nil {
		return Snapshot{}, err
	}
	v, err := b.state.Read(ctx)
	if err != nil {
		return Snapshot{}, err
	}
	known := view.slow.latest()
	s := Snapshot{
		At: v.Now, Repository: b.RepositoryName(), You: v.Actor.Name,
		Files: known.files, Conflicts: known.conflicts, Forecast: known.forecast,
	}
	s.Leases = bySoonestExpiry(slices.DeleteFunc(v.LiveLeases(v.Now), func(l lease.Lease) bool {
		return l.WhenMerged && slices.Contains(known.landed, l.ID)
	}))
	for _, w := range v.Waiting(v.Now) {
		s.Waiting = append(s.Waiting, Waiter{w, v.InTheWay(w.Agent, w.ID, w.Patterns, v.Now)})
	}
	// Damage to the notes or the journal is no reason to hide the leases.
	book, _, notesErr := notes.Read(ctx, b.state)
	if notesErr == nil {
		s.Notes = book.Of("")
	}
	added, restarted, err := view.journal.Next(ctx, b.state, v)
	if restarted {
		view.events = nil
	}
	view.events = newest(view.events, added)
	s.Events = newest(view.events, v.NewEvents)
	s.Agents = activities(b.state.Agents(v), v, s)
	if err := errors.Join(notesErr, err, known.remoteErr, known.err); err != nil {
		s.Problems = strings.Split(err.Error(), "\n")
	}
	return s, nil
}

func newest(older, newer []lease.Event) []lease.Event {
	events := slices.Concat(older, newer)
	return events[max(0, len(events)-snapshotEvents):]
}
