package board

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/lease/prose"
)

const (
	// snapshotEvents is how far back in the journal a snapshot reaches.
	snapshotEvents = 2000
	// snapshotPause keeps a busy fleet from making its viewer just as busy.
	snapshotPause = 200 * time.Millisecond
	// stuckFor is how long a denial stands against an agent that does nothing else.
	stuckFor = 5 * time.Minute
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

// A State sums up what an agent is doing.
type State string

// The states of an agent.
const (
	Idle    State = "idle"
	Working State = "working" // it holds a lease
	Denied  State = "denied"  // it was lately refused what is still held, and has not moved on
	Queued  State = "waiting"
)

// An Activity is an agent, and what it is doing.
type Activity struct {
	lease.Agent
	State  State
	Leases int
	// Doing is one safe line: what stops the agent, or else its reason.
	Doing string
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
	background := b.startOutlook(ctx)
	defer background.stop()

	var s Snapshot
	var journal history
	return b.Watch(ctx, func() error {
		known := background.latest()
		next, err := b.snapshot(ctx, &journal, known)
		switch {
		case err == nil:
			s = next
		case s.At.IsZero() || ctx.Err() != nil:
			return err
		default:
			s.At, s.Problems = b.now(), []string{"this view is out of date: " + err.Error()}
		}
		if err := each(s); err != nil {
			return err
		}
		return rest(ctx, snapshotPause)
	})
}

func (b *Board) snapshot(ctx context.Context, journal *history, known findings) (Snapshot, error) {
	b, err := b.reopen(ctx, b.opts.Warn)
	if err != nil {
		return Snapshot{}, err
	}
	v, err := b.read(ctx)
	if err != nil {
		return Snapshot{}, err
	}
	s := Snapshot{
		At: v.now, Repository: b.RepositoryName(), You: v.actor.Name,
		Files: known.files, Conflicts: known.conflicts, Forecast: known.forecast,
	}
	s.Leases = bySoonestExpiry(slices.DeleteFunc(v.Leases(v.now), func(l lease.Lease) bool {
		return l.WhenMerged && slices.Contains(known.landed, l.ID)
	}))
	for _, w := range v.Waiting(v.now) {
		s.Waiting = append(s.Waiting, Waiter{w, v.blockers(w)})
	}
	// Damage to the notes or the journal is no reason to hide the leases.
	book, _, notesErr := b.notebook(ctx)
	if notesErr == nil {
		s.Notes = book.Of("")
	}
	s.Events, err = journal.update(ctx, b, v)
	s.Agents = b.activities(v, s)
	if err := errors.Join(notesErr, err, known.remoteErr, known.err); err != nil {
		s.Problems = strings.Split(err.Error(), "\n")
	}
	return s, nil
}

// RepositoryName returns the name of the repository's folder, which is the
// same from each of its worktrees.
func (b *Board) RepositoryName() string {
	dir := b.repo.CommonDir
	if strings.HasPrefix(filepath.Base(dir), ".") {
		dir = filepath.Dir(dir)
	}
	return strings.TrimSuffix(filepath.Base(dir), ".git")
}

// blockers returns the agents that a waiter waits for.
func (v *view) blockers(w lease.Lease) (agents []string) {
	var patterns []pattern.Pattern
	for _, text := range w.Patterns {
		if p, err := pattern.Parse(text); err == nil {
			patterns = append(patterns, p)
		}
	}
	for _, c := range v.Conflicts(ledger.Actor{Name: w.Agent}, patterns, w.ID, v.now) {
		if !slices.Contains(agents, c.Holder.Agent) {
			agents = append(agents, c.Holder.Agent)
		}
	}
	return agents
}

// stands reports whether the agent behind a denial is still in the way.
func (v *view) stands(denial lease.Event) bool {
	return slices.Contains(v.blockers(lease.Lease{Agent: denial.Agent, Patterns: denial.Details.Patterns}), denial.Details.Holder)
}

// activities returns the agents that hold or want something, or were seen in
// the last day.
func (b *Board) activities(v *view, s Snapshot) []Activity {
	held, purpose := map[string]int{}, map[string]lease.Lease{}
	for _, l := range s.Leases {
		held[l.Agent]++
		if l.Reason != "" && l.CreatedAt.After(purpose[l.Agent].CreatedAt) {
			purpose[l.Agent] = l
		}
	}
	lastAct := map[string]lease.Event{}
	for _, e := range s.Events {
		switch e.Kind {
		case lease.EventClaim, lease.EventCommit, lease.EventDeny, lease.EventWait:
			lastAct[e.Agent] = e
		}
	}
	var all []Activity
	for _, agent := range v.Agents() {
		a := Activity{Agent: agent, State: Idle, Leases: held[agent.Name], Doing: prose.Line(agent.LastReason)}
		last := lastAct[agent.Name]
		for _, at := range []time.Time{b.memory.touched(seen, a.Name), last.At} {
			if at.After(a.LastSeen) {
				a.LastSeen = at
			}
		}
		switch i := slices.IndexFunc(s.Waiting, func(w Waiter) bool { return w.Agent == a.Name }); {
		case i >= 0:
			a.State, a.Doing = Queued, prose.List(s.Waiting[i].Patterns)
			if behind := s.Waiting[i].Behind; behind != nil {
				a.Doing = "behind " + prose.List(behind) + " for " + a.Doing
			}
		case last.Kind == lease.EventDeny && s.At.Sub(last.At) < stuckFor && v.stands(last):
			a.State, a.Doing = Denied, prose.Line(last.Details.Holder)+" holds "+prose.List(last.Details.Patterns)
		case a.Leases > 0:
			a.State, a.Doing = Working, cmp.Or(prose.Line(purpose[a.Name].Reason), a.Doing)
		case s.At.Sub(a.LastSeen) > 24*time.Hour:
			continue
		}
		all = append(all, a)
	}
	slices.SortStableFunc(all, func(a, b Activity) int { return a.FirstSeen.Compare(b.FirstSeen) })
	return all
}

// A history keeps the journal's tail, so that each event is read once.
type history struct {
	events []lease.Event
	cursor int64
}

// update returns the tail as of v, with the expiries that are not stored yet.
func (h *history) update(ctx context.Context, b *Board, v *view) ([]lease.Event, error) {
	stored := v.LastEvent() - int64(len(v.Fresh()))
	if stored < h.cursor { // the ref was deleted
		*h = history{}
	}
	events, err := b.events(ctx, v, max(h.cursor, stored-snapshotEvents))
	if err != nil {
		return h.events, err
	}
	h.cursor = stored
	h.events = newest(slices.Concat(h.events, slices.DeleteFunc(events, func(e lease.Event) bool {
		// Sharing again brings the remote's events again.
		return e.Seq > stored || slices.ContainsFunc(h.events, func(old lease.Event) bool { return old.ID == e.ID })
	})))
	return newest(slices.Concat(h.events, v.Fresh())), nil
}

func newest(events []lease.Event) []lease.Event {
	return events[max(0, len(events)-snapshotEvents):]
}
