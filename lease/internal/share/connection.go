package share

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/refstore"
)

const (
	// transferPatience is how long one fetch or push may take.
	transferPatience = 20 * time.Second
	// maxRefusals is how many pushes may fail while no one else's succeeds.
	maxRefusals = 6
)

// A connection fetches and pushes for one call, which holds the remote's lock.
type connection struct {
	*refstore.Remote
	to          Address
	now         func() time.Time
	interactive bool
	reached     bool          // the remote has answered
	outrun      bool          // another clone has got in between a fetch of ours and our push
	asOf        time.Time     // when the last transfer that succeeded began
	took        time.Duration // the last transfer, whether or not it succeeded
	quickest    time.Duration // of those that succeeded
}

func (r *gitRemote) connect() *connection {
	return &connection{Remote: r.state.Refs.Remote(r.to.Remote, r.to.Ref, r.Interactive), to: r.to, now: r.state.Now, interactive: r.Interactive}
}

// A pusher is what pushUntilWon works for.
type pusher interface {
	// learn is passed each version that is fetched or pushed.
	learn(refstore.Snapshot) error
	// propose returns the changes to make to a version, or nil if there are none.
	propose(refstore.Snapshot) (map[string][]byte, error)
	// awaitTurn may put off a push, and reports whether to begin again with a fetch.
	awaitTurn(context.Context, refstore.Snapshot) (fetch bool)
	// rivals returns how many others to leave room for, after some lost races.
	rivals(losses int) int
}

// pushUntilWon pushes until the remote takes a push, or there is nothing left to
// push. It starts from base, or with a fetch if that is nil.
//
// A push that fails may still have got through, so each failure is followed by a fetch.
func (n *connection) pushUntilWon(ctx context.Context, base *refstore.Snapshot, p pusher) error {
	var pushErr error // of the last push, until a fetch has shown what became of it
	var losses, refusals int
	for fetch := base == nil; ; fetch = true {
		start, wasFresh := time.Now(), n.reached
		if fetch {
			s, err := n.fetch(ctx)
			if err != nil && n.reached && ctx.Err() != nil && pushErr != nil {
				return fmt.Errorf("gave up after losing %d races for %s: %w", losses+1, n.to.Remote, pushErr)
			}
			if err != nil {
				return err
			}
			if err := p.learn(s); err != nil {
				return err
			}
			switch {
			case pushErr != nil && s.Commit == base.Commit:
				refusals++
			case pushErr != nil:
				losses, refusals, n.outrun = losses+1, 0, n.outrun || wasFresh
			}
			base = &s
		}
		changes, err := p.propose(*base)
		if changes == nil || err != nil {
			return err
		}
		if refusals == maxRefusals || refusals > 0 && hintFor(pushErr) != "" {
			return n.refused(pushErr)
		}
		if pushErr = nil; refusals == 0 && p.awaitTurn(ctx, *base) {
			continue
		}
		push := func(ctx context.Context) (refstore.Snapshot, error) { return n.Push(ctx, *base, changes) }
		var pushed refstore.Snapshot
		if pushed, pushErr = n.transfer(ctx, push); pushErr == nil {
			return p.learn(pushed)
		}
		switch {
		case !n.reached && errors.Is(pushErr, context.DeadlineExceeded):
			return n.unreachable(pushErr) // a fetch would hang as long again
		case refusals > 0:
			sleepUpTo(ctx, 100*time.Millisecond)
		case losses > 0: // the first loss is usually only to an old copy
			sleepUpTo(ctx, backOff(p.rivals(losses), time.Since(start)))
		}
	}
}

// backOff returns the time over which racing clones spread their next tries. It grows
// with their number, and with how long an attempt takes.
func backOff(rivals int, attempt time.Duration) time.Duration {
	return min(attempt*time.Duration(min(rivals, 8)), maxPause)
}

func sleepUpTo(ctx context.Context, most time.Duration) {
	_ = state.Sleep(ctx, rand.N(most+1)) // the next fetch finds out if ctx has ended
}

// fetch tries a quick failure again, since one dropped connection does not mean
// that we are offline.
func (n *connection) fetch(ctx context.Context) (s refstore.Snapshot, err error) {
	for range 3 {
		start := time.Now()
		s, err = n.transfer(ctx, n.Fetch)
		if err == nil || errors.Is(err, refstore.ErrNotShared) {
			return s, err
		}
		if time.Since(start) > time.Second || ctx.Err() != nil {
			break
		}
	}
	return s, n.unreachable(err)
}

func (n *connection) transfer(ctx context.Context, do func(context.Context) (refstore.Snapshot, error)) (refstore.Snapshot, error) {
	start := time.Now()
	if !n.interactive { // else someone may be typing a password
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, transferPatience)
		defer cancel()
	}
	s, err := do(ctx)
	if n.took = time.Since(start); err == nil {
		n.reached, n.asOf, n.quickest = true, start, min(cmp.Or(n.quickest, n.took), n.took)
	}
	return s, err
}

func (n *connection) unreachable(cause error) error {
	return fmt.Errorf("%w %s: %w", errUnreachable, n.to.Remote, cause)
}
