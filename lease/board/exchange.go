package board

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/refstore"
)

const (
	// hookPatience is all that a hook may wait, for the remote or for a lock.
	hookPatience = 1800 * time.Millisecond
	// commandPatience is how long a command keeps trying to win a push.
	commandPatience = 90 * time.Second
	// transferPatience is how long one fetch or push may take.
	transferPatience = 20 * time.Second
	// remoteSegments is how many of the journal's segments the remote keeps.
	remoteSegments = 4
)

var errUnreachable = errors.New("cannot reach the remote")

// A plan says how an exchange with the remote goes.
type plan int

const (
	pushFirst  plan = iota // push what is waiting, and fetch only if that loses
	pushAlways             // likewise, even if nothing is waiting
	fetchFirst             // fetch, then push what is waiting
	fetchOnly              // leave what is waiting
	flush                  // fetch, then push even what could wait
)

// exchange brings the clone and the remote into step. The remote's atomic ref
// update is the only arbiter: after any failed push we fetch, rebase and look.
func (b *Board) exchange(ctx context.Context, p plan) error {
	deadline := time.Now().Add(commandPatience)
	if b.opts.Hook {
		deadline = b.hookDeadline()
	}
	x := b.exchanger(ctx)
	timed, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	unlock, err := x.remote.Lock(timed)
	if err != nil {
		return err
	}
	defer unlock()

	err = x.run(timed, p)
	switch {
	case ctx.Err() != nil && !errors.Is(ctx.Err(), context.DeadlineExceeded):
		return context.Cause(ctx)
	case errors.Is(err, errUnreachable):
		b.memory.touch(landmark, down, b.now())
	case err == nil && x.reached:
		b.memory.forget(landmark, down)
		b.memory.touch(landmark, fetched, b.now())
	}
	return err
}

// An exchanger holds the remote's lock, so one clone's worktrees take turns.
type exchanger struct {
	*Board
	remote  *refstore.Remote
	local   context.Context // for storing what we learn, even when time is up
	reached bool
}

func (b *Board) exchanger(ctx context.Context) *exchanger {
	remote := b.store.Remote(b.settings.Remote, b.settings.RemoteRef, b.opts.Interactive)
	return &exchanger{Board: b, remote: remote, local: context.WithoutCancel(ctx)}
}

func (x *exchanger) run(ctx context.Context, p plan) error {
	v, err := x.read(ctx)
	if err != nil {
		return err
	}
	var base refstore.Snapshot
	var known bool
	if v.Link != nil && v.Link.Target == x.shareTarget() && v.Link.Commit != "" && p < fetchFirst {
		base, known = x.remote.Cached(refstore.ID(v.Link.Commit))
	}
	var pushErr error
	for attempt, refusals := 0, 0; ; attempt++ {
		start := time.Now()
		if !known {
			before := base.Commit
			if base, err = x.fetch(ctx); err != nil {
				if x.reached && ctx.Err() != nil && !x.opts.Hook {
					return fmt.Errorf("gave up after losing %d races for the remote: %w", attempt, pushErr)
				}
				return err
			}
			// A push that keeps failing while no one else's succeeds is not losing a race.
			if refusals++; base.Commit != before || pushErr == nil {
				refusals = 0
			}
			if refusals == 6 {
				return fmt.Errorf("%s refuses %s: %w", x.settings.Remote, x.settings.RemoteRef, pushErr)
			}
		}
		if p == fetchOnly {
			return nil
		}
		var again bool
		if again, pushErr = x.push(ctx, base, p); !again {
			return pushErr
		}
		known = false
		if attempt > 0 { // the first loss is usually only to an old copy
			backOff(ctx, attempt, time.Since(start), refusals > 0)
		}
	}
}

// backOff spreads rivals out over a time that grows with their number, as
// judged by our losses, and with how long an attempt takes.
func backOff(ctx context.Context, losses int, attempt time.Duration, alone bool) {
	window := min(attempt*time.Duration(min(1<<min(losses, 8), 12)), 8*time.Second)
	if alone {
		window = 100 * time.Millisecond
	}
	select {
	case <-ctx.Done():
	case <-time.After(rand.N(window + 1)):
	}
}

// fetch gets the remote's state and merges it into ours. A quick failure is
// tried again, since one dropped connection does not mean that we are offline.
func (x *exchanger) fetch(ctx context.Context) (s refstore.Snapshot, err error) {
	for range 3 {
		timed, cancel := x.transfer(ctx)
		start := time.Now()
		s, err = x.remote.Fetch(timed)
		cancel()
		if err == nil {
			x.reached = true
			return s, x.merge(s)
		}
		if time.Since(start) > time.Second || ctx.Err() != nil {
			break
		}
	}
	return s, fmt.Errorf("%w %s: %w", errUnreachable, x.settings.Remote, err)
}

func (x *exchanger) transfer(ctx context.Context) (context.Context, context.CancelFunc) {
	if x.opts.Interactive { // someone may be typing a password
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, transferPatience)
}

// push sends what the remote lacks, if anything. again says that the push
// itself failed, and may have been lost or may have landed.
func (x *exchanger) push(ctx context.Context, base refstore.Snapshot, p plan) (again bool, _ error) {
	v, err := x.read(ctx)
	if err != nil {
		return false, err
	}
	notes, err := x.store.Resolve(ctx, notesRef)
	if err != nil || v.Link == nil {
		return false, err
	}
	if due := v.Unpushed() || string(notes) != v.Link.Notes || p == pushAlways || p == flush && v.Backlog() > 0; !due {
		return false, nil
	}
	// What the sweep has just found is not stored, and would be found again.
	if len(v.Fresh()) > 0 {
		if v, err = update(ctx, x.Board, func(v *view) (*view, error) { v.Persist(); return v, nil }); err != nil {
			return false, err
		}
	}
	theirs, err := x.decode(base)
	if err != nil {
		return false, err
	}
	next := v.Outgoing(theirs, v.now)
	changes := map[string][]byte{}
	if name, data := next.Seal(x.segments(base), remoteSegments, v.now); name != "" {
		changes[name] = data
		for _, old := range slices.DeleteFunc(base.Names(), func(name string) bool { return !next.Obsolete(name) }) {
			changes[old] = nil
		}
	}
	changes[leasesRef] = next.Encode()
	if string(notes) != v.Link.Notes {
		book, _, err := x.notebook(ctx)
		if err != nil {
			return false, err
		}
		changes[notesRef] = book.Encode()
	}

	timed, cancel := x.transfer(ctx)
	defer cancel()
	pushed, err := x.remote.Push(timed, base, changes)
	if err != nil {
		return true, err
	}
	x.reached = true
	return false, x.merge(pushed)
}

// merge rebases our ledger and notes on a version of the remote's.
func (x *exchanger) merge(s refstore.Snapshot) error {
	ctx := x.local
	if v, err := x.read(ctx); err != nil || v.Link != nil && v.Link.Target == x.shareTarget() && v.Link.Commit == string(s.Commit) {
		return err
	}
	theirs, err := x.decode(s)
	if err != nil {
		return err
	}
	theirNotes := new(ledger.Notebook)
	data, err := x.remote.Read(ctx, s, notesRef)
	if err == nil && data != nil {
		theirNotes, err = ledger.DecodeNotebook(data)
	}
	if err != nil {
		return x.unusable(notesRef, err)
	}
	theirNotes.Sweep(x.now())
	return x.change(ctx, func(v *view) error {
		var ahead bool
		notes, err := x.editNotes(ctx, v.writer, func(book *ledger.Notebook) error {
			ahead = book.Rebase(theirNotes)
			return nil
		})
		if v.Link.Notes = string(notes); ahead {
			v.Link.Notes = ""
		}
		v.Rebase(theirs, string(s.Commit), x.segments(s), v.now)
		return err
	})
}

// decode returns the ledger in a version of the remote.
func (x *exchanger) decode(s refstore.Snapshot) (*ledger.Ledger, error) {
	if s.Commit == "" {
		return new(ledger.Ledger), nil
	}
	data, err := x.segments(s)(leasesRef)
	if err != nil {
		return nil, x.unusable(leasesRef, err)
	}
	l, err := ledger.Decode(data)
	if err != nil {
		return nil, x.unusable(leasesRef, err)
	}
	return l, nil
}

func (x *exchanger) segments(s refstore.Snapshot) ledger.SegmentReader {
	return func(name string) ([]byte, error) {
		data, err := x.remote.Read(x.local, s, name)
		if err == nil && data == nil {
			err = errors.New("it is missing, so this ref is not one that git-dibs wrote")
		}
		return data, err
	}
}

func (x *exchanger) unusable(name string, err error) error {
	return fmt.Errorf("cannot use %q in %s on %s: %w", name, x.settings.RemoteRef, x.settings.Remote, err)
}
