package board

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/notes"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/prose"
)

const (
	// snapshotEvents is how far back in the journal a snapshot reaches.
	snapshotEvents = 2000
	// snapshotPause keeps a busy fleet from making its viewer just as busy.
	snapshotPause = 200 * time.Millisecond
	// forecastFreshFor is how long a forecast is shown without its age.
	forecastFreshFor = 10 * time.Second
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
	Fleet     lease.Fleet // as in an [Overview]; only what it says of the work lags
	Files     []string    // in HEAD
	Conflicts []lease.MergeConflict
	Forecast  bool // Conflicts is the answer of a forecast, even if it is empty
	// Caveats are safe lines that say why there may be more conflicts than those: the
	// forecast is old, or it skipped some worktrees.
	Caveats []string

	// Problems say why a part of the snapshot is old or missing.
	Problems []string
	// OutOfDate says that the board cannot be read, so that this repeats an earlier snapshot.
	OutOfDate bool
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

	return b.Watch(ctx, func() error {
		s, err := view.snapshot(ctx)
		if err != nil {
			if view.last.At.IsZero() || ctx.Err() != nil {
				return err
			}
			s = view.outOfDate(err)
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

	last     Snapshot // that could be taken
	forecast forecast // in last
}

// outOfDate returns the last snapshot again, with the reason that there is no newer one.
func (view *liveView) outOfDate(cause error) Snapshot {
	s := view.last
	s.At, s.OutOfDate = view.board.state.Now(), true
	s.Problems = []string{fmt.Sprintf("this view is out of date: %v (last read %s ago)", cause, prose.Span(s.At.Sub(view.last.At)))}
	s.Caveats = view.forecast.caveats(s.At, 0)
	return s
}

func (view *liveView) snapshot(ctx context.Context) (Snapshot, error) {
	b, err := view.board.Reopen(ctx)
	if err != nil {
		return Snapshot{}, err
	}
	v, err := b.state.Read(ctx)
	if err != nil {
		return Snapshot{}, err
	}
	known := view.slow.latest()
	for _, r := range v.Holds(nil) {
		if at, ok := known.landed[r.ID]; ok {
			v.Land(r, at) // in memory, until a writer stores it
		}
	}
	s := Snapshot{
		At: v.Now, Repository: b.RepositoryName(), You: v.Actor.Name,
		Leases: bySoonestExpiry(v.LiveLeases(v.Now)), Files: known.files,
		Forecast: known.forecast.Forecast, Caveats: known.forecast.caveats(v.Now, forecastFreshFor),
	}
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
	summary := b.summary(v, s.Events)
	summary.Found = known.forecast.Findings
	s.Agents, s.Fleet = activities(summary.Agents, v.Now), summary.Fleet(ctx)
	s.Conflicts = s.Fleet.Conflicts
	if err := errors.Join(notesErr, err, known.remoteErr, known.err); err != nil {
		s.Problems = strings.Split(err.Error(), "\n")
	}
	view.last, view.forecast = s, known.forecast
	return s, nil
}

func newest(older, newer []lease.Event) []lease.Event {
	events := slices.Concat(older, newer)
	return events[max(0, len(events)-snapshotEvents):]
}
