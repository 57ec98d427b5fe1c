package share

import (
	"errors"
	"fmt"
	"time"

	"github.com/git-dibs/git-dibs/lease/prose"
)

// A clone remembers how long it last waited for the remote in vain. A caller that would
// wait no longer than that does not try. So a hook that runs out of time spares other
// hooks, a reader spares readers too, and only a full timeout spares a claim.

const (
	// downFor is how long a failure is remembered. While the clone is in use, syncs in
	// the background find out sooner whether the remote is back.
	downFor = 2 * idleEvery
	// tooBrief is a wait whose end says nothing about the remote.
	tooBrief = 250 * time.Millisecond
)

var errUnreachable = errors.New("cannot reach the remote")

// outage returns how long the remote kept its last caller waiting, if it failed that one.
func (r *gitRemote) outage() (waited time.Duration, down bool) {
	if !r.down().Within(downFor, r.state.Now()) {
		return 0, false
	}
	waited, _ = time.ParseDuration(r.down().Read())
	return waited, waited > tooBrief || r.down().Within(FreshFor, r.state.Now()) // a quick failure costs little to repeat
}

func (r *gitRemote) noteOutage(waited time.Duration) {
	r.down().Replace([]byte(waited.String()))
	r.down().Touch(r.state.Now())
}

// knownDown returns an error if an exchange is not worth trying yet.
func (r *gitRemote) knownDown(p plan) error {
	waited, down := r.outage()
	if !down || p.sparedBy == insist || !r.Hook && waited < p.sparedBy {
		return nil
	}
	return fmt.Errorf("%w %s: it failed %s ago, and 'git dibs sync' tries again now",
		errUnreachable, r.to.Remote, prose.Span(r.state.Now().Sub(r.down().Time())))
}

// syncLater starts a sync in the background, unless one that was started within
// the last every has yet to reach the remote.
func (r *gitRemote) syncLater(every time.Duration) {
	if now := r.state.Now(); r.SyncLater != nil && !r.nudged().Within(every, now) {
		r.nudged().Touch(now)
		r.SyncLater()
	}
}
