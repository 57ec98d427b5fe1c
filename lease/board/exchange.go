package board

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/refstore"
)

const (
	// hookPatience is all that a hook may wait, for the remote or for a lock.
	hookPatience = 1700 * time.Millisecond
	// readerPatience is how long a reader waits for a fresher copy.
	readerPatience = 5 * time.Second
	// commandPatience is how long a command keeps trying to win a push.
	commandPatience = 90 * time.Second
)

// A plan says how an exchange with the remote goes.
type plan struct {
	fetch    bool // at the start, and not only after losing a race
	push     urge
	patience time.Duration
}

// An urge says what is reason enough to push.
type urge int

const (
	never   urge = iota
	changes      // something that other machines need
	backlog      // any event
	always       // showing that we are here
)

var (
	pushFirst  = plan{false, changes, commandPatience}
	pushAlways = plan{false, always, commandPatience}
	fetchFirst = plan{true, changes, commandPatience}
	flush      = plan{true, backlog, commandPatience}
	glance     = plan{true, changes, readerPatience}
	fetchOnly  = plan{true, never, readerPatience}
)

// exchange brings the clone and the remote into step.
func (b *Board) exchange(ctx context.Context, p plan) error {
	asked, deadline := b.now(), time.Now().Add(p.patience)
	if b.opts.Hook {
		deadline = b.hookDeadline()
	} else if b.opts.Interactive { // someone may be typing a password
		deadline = time.Now().Add(commandPatience)
	}
	timed, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	x := &exchanger{Board: b, to: b.connect(b.address()), ctx: context.WithoutCancel(ctx), urge: p.push}
	unlock, err := x.to.Lock(timed)
	if err == nil {
		defer unlock()
		// What another worktree found out while we waited is as good as asking.
		if b.touchedSince(down, asked) {
			return x.to.unreachable(errors.New("it has just failed another command"))
		}
		err = x.run(timed, p.fetch && !b.touchedSince(fetched, asked))
	}

	late := err != nil && timed.Err() != nil
	switch {
	case err != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, errUnreachable), late && b.opts.Hook:
		b.memory.touch(landmark, down, b.now())
	}
	// A remote that is too slow for a hook may be quick enough for a sync.
	if late && b.opts.Hook && b.opts.SyncLater != nil {
		b.opts.SyncLater(b)
	}
	return err
}

func (b *Board) touchedSince(name string, since time.Time) bool {
	at := b.memory.touched(landmark, name)
	return at.After(since) && !at.After(b.now())
}

// An exchanger contends for the remote with what this clone has to tell it.
type exchanger struct {
	*Board
	to   *connection
	ctx  context.Context // never ends, so that what we learn is stored even when time is up
	urge urge
}

func (x *exchanger) run(ctx context.Context, fetch bool) error {
	v, err := x.read(ctx)
	if err != nil || x.address() != x.to.address || !x.shared() {
		return err
	}
	var base *refstore.Snapshot
	if !fetch && v.Target() == x.to.target() {
		if s, ok := x.to.Cached(refstore.ID(v.Link.Commit)); ok {
			base = &s
		}
	}
	return x.to.contest(ctx, x, base)
}

// basedOn reports whether v was last rebased on s.
func (x *exchanger) basedOn(v *view, s refstore.Snapshot) bool {
	return v.Target() == x.to.target() && v.Link.Commit == string(s.Commit)
}

var errMoved = errors.New("the clone's sharing was changed meanwhile")

func (x *exchanger) propose(base refstore.Snapshot) (map[string][]byte, error) {
	v, err := x.read(x.ctx)
	if err != nil {
		return nil, err
	}
	notes, err := x.store.Resolve(x.ctx, notesRef)
	if err != nil || !x.basedOn(v, base) {
		return nil, cmp.Or(err, errMoved)
	}
	newNotes := string(notes) != v.Link.Notes
	if due := x.urge >= changes && (v.Unpushed() || newNotes) || x.urge >= backlog && v.Backlog() > 0 || x.urge == always; !due {
		return nil, nil
	}
	// What the sweep has just found is not stored, and would be found again.
	if len(v.Fresh()) > 0 {
		if v, err = update(x.ctx, x.Board, func(v *view) (*view, error) { v.Persist(); return v, nil }); err != nil || !x.basedOn(v, base) {
			return nil, cmp.Or(err, errMoved)
		}
	}
	theirs, err := x.to.leases(x.ctx, base, v.now)
	if err != nil {
		return nil, err
	}
	next := v.Outgoing(theirs.Ledger, v.now)
	blobs := map[string][]byte{}
	if name, data := next.Seal(theirs.Sealed, ledger.RemoteSegments, v.now); name != "" {
		for _, old := range slices.DeleteFunc(base.Names(), func(name string) bool { return !next.Obsolete(name) }) {
			blobs[old] = nil
		}
		blobs[name] = data
	}
	if newNotes {
		book, _, err := x.notebook(x.ctx)
		if err != nil {
			return nil, err
		}
		blobs[notesRef] = book.EncodeShared()
	}
	blobs[leasesRef], err = next.EncodeShared()
	return blobs, err
}

func (x *exchanger) learn(s refstore.Snapshot) error {
	v, err := x.read(x.ctx)
	if err == nil && !x.basedOn(v, s) {
		err = x.rebase(s)
	}
	if err == nil {
		x.memory.forget(landmark, down)
		x.memory.touch(landmark, fetched, x.now().Add(-time.Since(x.to.asOf)-time.Millisecond))
	}
	return err
}

func (x *exchanger) rebase(s refstore.Snapshot) error {
	theirs, err := x.to.leases(x.ctx, s, x.now())
	if err != nil {
		return err
	}
	theirNotes, err := x.to.notes(x.ctx, s, x.now())
	if err != nil {
		return err
	}
	return x.change(x.ctx, func(v *view) error {
		if v.Target() != x.to.target() {
			return errMoved
		}
		var ahead bool
		notes, err := x.editNotes(x.ctx, v.writer, func(book *ledger.Notebook) error {
			ahead = book.Rebase(theirNotes)
			return nil
		})
		if v.Link.Notes = string(notes); ahead {
			v.Link.Notes = ""
		}
		v.Rebase(theirs, x.segmentReader(x.ctx), v.now)
		return err
	})
}
