package share

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/notes"
	"github.com/git-dibs/git-dibs/lease/internal/share/replica"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/refstore"
)

const (
	// HookPatience is all that a hook may wait, for the remote or for a lock.
	HookPatience = 1700 * time.Millisecond
	// hookReserve is what a hook keeps of its context's time, to answer from the clone's copy.
	hookReserve = 300 * time.Millisecond
	// readerPatience is how long a reader waits for a fresher copy.
	readerPatience = 5 * time.Second
	// commandPatience is how long a command keeps trying to win a push.
	commandPatience = 90 * time.Second
)

// A plan says how an exchange with the remote goes.
type plan struct {
	fetch    bool // at the start, and not only after losing a race
	push     pushWhen
	patience time.Duration
	sparedBy time.Duration // it is not tried after another has waited this long in vain
}

// insist is the sparedBy of an exchange that is always tried.
const insist = 0

func (p plan) insisting() plan {
	p.sparedBy = insist
	return p
}

// A pushWhen says what is reason enough to push.
type pushWhen int

const (
	never    pushWhen = iota
	ifNeeded          // there is something that other machines need
	ifAny             // there is any event, even a denial
	always            // to show that we are here
)

var (
	pushFirst  = plan{push: ifNeeded, patience: commandPatience, sparedBy: readerPatience}
	pushAlways = plan{push: always, patience: commandPatience, sparedBy: readerPatience}
	pushClaim  = plan{push: ifNeeded, patience: commandPatience, sparedBy: transferPatience}
	fetchFirst = plan{fetch: true, push: ifNeeded, patience: commandPatience, sparedBy: transferPatience}
	everything = plan{fetch: true, push: ifAny, patience: commandPatience, sparedBy: insist}
	quickFetch = plan{fetch: true, push: ifNeeded, patience: readerPatience, sparedBy: readerPatience}
	fetchOnly  = plan{fetch: true, push: never, patience: readerPatience, sparedBy: insist}
)

// exchange brings the clone and the remote into step.
func (r *gitRemote) exchange(ctx context.Context, p plan) error {
	if err := r.knownDown(p); err != nil {
		if r.RefreshLater(); r.unpushed(ctx) {
			r.syncLater(transferPatience)
		}
		return err
	}
	asked, start := r.state.Now(), time.Now()
	timed, cancel := context.WithDeadline(ctx, r.deadline(ctx, p))
	defer cancel()
	x := &exchange{gitRemote: r, conn: r.connect(), ctx: context.WithoutCancel(ctx), push: p.push}
	unlock, err := x.conn.Lock(timed)
	if err == nil {
		defer unlock()
		// What another worktree found out while we waited for the lock is as good as asking.
		if err := r.knownDown(p); err != nil {
			return err
		}
		at := r.fetched().Time()
		err = x.run(timed, p.fetch && (!at.After(asked) || at.After(r.state.Now())))
	} else if timed.Err() != nil {
		err = x.conn.unreachable(errors.New("another command's exchange with it did not end in time"))
	}

	ranOut := errors.Is(timed.Err(), context.DeadlineExceeded)
	switch waited := time.Since(start); {
	case err == nil:
	case ranOut && r.Hook:
		if waited > tooBrief {
			r.noteOutage(waited)
		}
		r.syncLater(transferPatience)
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case ranOut && !x.conn.reached:
		before, _ := r.outage()
		r.noteOutage(max(waited, before))
	case errors.Is(err, errUnreachable):
		r.noteOutage(x.conn.took)
	case errors.Is(err, errRefuses):
		r.refused().Touch(r.state.Now())
	}
	return err
}

// deadline returns when an exchange must end.
func (r *gitRemote) deadline(ctx context.Context, p plan) time.Time {
	switch end, limited := ctx.Deadline(); {
	case r.Hook && limited && end.Add(-hookReserve).Before(r.hookDeadline()):
		return end.Add(-hookReserve)
	case r.Hook:
		return r.hookDeadline()
	case r.Interactive: // someone may be typing a password
		return time.Now().Add(commandPatience)
	}
	return time.Now().Add(p.patience)
}

// An exchange merges what the remote has into this clone, and pushes what it lacks.
type exchange struct {
	*gitRemote
	conn *connection
	ctx  context.Context // never ends, so that what we learn is stored even when time is up
	push pushWhen

	standing replica.Standing // ours, in the version that we last proposed to change
	waitedAt refstore.ID      // the version at which we last let others go first
}

func (x *exchange) run(ctx context.Context, fetch bool) error {
	v, err := x.state.Read(ctx)
	if err != nil || x.Remote().Address() != x.to {
		return err
	}
	var base *refstore.Snapshot
	if !fetch && v.Target() == x.to.target() {
		if s, ok := x.conn.Cached(refstore.ID(v.Link.Commit)); ok {
			base = &s
		}
	}
	return x.conn.pushUntilWon(ctx, base, x)
}

// basedOn reports whether v was last rebased on s.
func (x *exchange) basedOn(v *state.View, s refstore.Snapshot) bool {
	return v.Target() == x.to.target() && v.Link.Commit == string(s.Commit)
}

var errMoved = errors.New("the clone's sharing was changed meanwhile")

// propose decides whether to push, and returns the blobs to change, or nil.
func (x *exchange) propose(base refstore.Snapshot) (map[string][]byte, error) {
	v, err := x.state.Read(x.ctx)
	if err != nil {
		return nil, err
	}
	notesID, err := x.state.Refs.Resolve(x.ctx, notes.Ref)
	if err != nil || !x.basedOn(v, base) {
		return nil, cmp.Or(err, errMoved)
	}
	newNotes := string(notesID) != v.Link.Notes
	if due := x.push >= ifNeeded && (v.Unpushed() || newNotes) || x.push >= ifAny && v.Outbox.Len() > 0 || x.push == always; !due {
		return nil, nil
	}
	// An expiry that is pushed but not stored would be found, and pushed, again.
	if len(v.NewEvents) > 0 {
		if v, err = x.state.StoreExpiries(x.ctx); err != nil || !x.basedOn(v, base) {
			return nil, cmp.Or(err, errMoved)
		}
	}
	theirs, err := x.conn.leases(x.ctx, base)
	if err != nil {
		return nil, err
	}
	x.standing = replica.StandingOf(theirs.Ledger, v.Clone, v.Now)
	next := replica.Of(v.Ledger).Outgoing(theirs.Ledger, v.Now)
	blobs := map[string][]byte{}
	if name, data := next.Journal.Seal(theirs.Sealed, replica.RemoteSegments, v.Now); name != "" {
		for _, old := range slices.DeleteFunc(base.Names(), func(name string) bool { return !next.Journal.Obsolete(name) }) {
			blobs[old] = nil
		}
		blobs[name] = data
	}
	if newNotes {
		book, _, err := notes.Read(x.ctx, x.state)
		if err != nil {
			return nil, err
		}
		blobs[notes.Ref] = book.EncodeShared()
	}
	blobs[state.LeasesRef], err = replica.Encode(next)
	return blobs, err
}

// learn takes in a version of the remote that has just been fetched or pushed.
func (x *exchange) learn(s refstore.Snapshot) error {
	v, err := x.state.Read(x.ctx)
	if err == nil && !x.basedOn(v, s) {
		err = x.rebase(s)
		x.changed().Touch(v.Now)
	}
	if err == nil {
		x.down().Remove()
		x.nudged().Remove()
		x.fetched().Touch(x.state.Now().Add(-time.Since(x.conn.asOf) - time.Millisecond))
	}
	return err
}

func (x *exchange) rebase(s refstore.Snapshot) error {
	theirs, theirNotes, err := x.conn.decode(x.ctx, s)
	if err != nil {
		return err
	}
	return x.state.Change(x.ctx, func(v *state.View) error {
		if v.Target() != x.to.target() {
			return errMoved
		}
		var ahead bool
		notesID, err := notes.Edit(x.ctx, x.state, v.Writer, func(book *notes.Book) error {
			ahead = book.Rebase(theirNotes)
			return nil
		})
		if v.Link.Notes = string(notesID); ahead {
			v.Link.Notes = ""
		}
		replica.Of(v.Ledger).Rebase(theirs, x.state.Segments(x.ctx), v.Now)
		return err
	})
}
