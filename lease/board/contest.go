package board

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/git-dibs/git-dibs/refstore"
)

const (
	// transferPatience is how long one fetch or push may take.
	transferPatience = 20 * time.Second
	// maxRefusals is how many pushes may fail while no one else's succeeds.
	maxRefusals = 6
)

var errUnreachable = errors.New("cannot reach the remote")

// A connection fetches and pushes for one call, which holds the remote's lock.
type connection struct {
	*refstore.Remote
	address
	interactive bool
	reached     bool      // the remote has answered
	asOf        time.Time // when the last transfer that succeeded began
}

func (b *Board) connect(to address) *connection {
	return &connection{Remote: b.store.Remote(to.remote, to.ref, b.opts.Interactive), address: to, interactive: b.opts.Interactive}
}

// A contender has something to push, which depends on what the remote holds.
type contender interface {
	// learn is told of each version of the remote that is fetched or pushed.
	learn(refstore.Snapshot) error
	// propose returns the changes to make to the last version learned, or nil.
	propose(refstore.Snapshot) (map[string][]byte, error)
}

// contest pushes until c has won, or has nothing more to propose. It starts
// from base, or with a fetch if that is nil. The remote's atomic ref update is
// the only arbiter, and a push that fails may have landed: so fetch, and look.
func (n *connection) contest(ctx context.Context, c contender, base *refstore.Snapshot) error {
	var pushErr error
	for losses, refusals := 0, 0; ; losses++ {
		start := time.Now()
		if base == nil || losses > 0 {
			s, err := n.fetch(ctx)
			if err != nil && n.reached && ctx.Err() != nil && pushErr != nil {
				return fmt.Errorf("gave up after losing %d races for %s: %w", losses, n.remote, pushErr)
			}
			if err != nil {
				return err
			}
			if err := c.learn(s); err != nil {
				return err
			}
			if refusals++; losses == 0 || s.Commit != base.Commit {
				refusals = 0
			}
			base = &s
		}
		changes, err := c.propose(*base)
		if changes == nil || err != nil {
			return err
		}
		if refusals == maxRefusals {
			return fmt.Errorf("%s refuses %s: %w", n.remote, n.ref, pushErr)
		}
		var pushed refstore.Snapshot
		if pushed, pushErr = n.push(ctx, *base, changes); pushErr == nil {
			return c.learn(pushed)
		}
		switch {
		case !n.reached && errors.Is(pushErr, context.DeadlineExceeded):
			return n.unreachable(pushErr) // a fetch would hang as long again
		case refusals > 0:
			pause(ctx, 100*time.Millisecond)
		case losses > 0: // the first loss is usually only to an old copy
			pause(ctx, backOff(losses, time.Since(start)))
		}
	}
}

// backOff returns a time over which to spread rivals out. It grows with their
// number, as judged by our losses, and with how long an attempt takes.
func backOff(losses int, attempt time.Duration) time.Duration {
	return min(attempt*time.Duration(min(losses, 8)), 8*time.Second)
}

// pause sleeps for a random part of window.
func pause(ctx context.Context, window time.Duration) {
	_ = rest(ctx, rand.N(window+1)) // the next fetch finds out if ctx has ended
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

func (n *connection) push(ctx context.Context, base refstore.Snapshot, changes map[string][]byte) (refstore.Snapshot, error) {
	return n.transfer(ctx, func(ctx context.Context) (refstore.Snapshot, error) { return n.Push(ctx, base, changes) })
}

func (n *connection) transfer(ctx context.Context, do func(context.Context) (refstore.Snapshot, error)) (refstore.Snapshot, error) {
	if !n.interactive { // else someone may be typing a password
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, transferPatience)
		defer cancel()
	}
	start := time.Now()
	s, err := do(ctx)
	if err == nil {
		n.reached, n.asOf = true, start
	}
	return s, err
}

func (n *connection) unreachable(cause error) error {
	return fmt.Errorf("%w %s: %w", errUnreachable, n.remote, cause)
}
