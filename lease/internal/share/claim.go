package share

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/state"
)

// A Claim is a claim of the ledger's, and what to do with it if the remote is out of reach.
type Claim struct {
	ledger.Claim
	DenyOffline bool // and not grant it as provisional
}

// An Answer is the last word on a claim.
type Answer struct {
	Lease     *lease.Lease // nil unless it was granted
	Conflicts []lease.Conflict
	Offline   bool        // it was denied because of DenyOffline
	View      *state.View // the newest that was read on the way
}

// An attempt is a claim on its way to an answer.
type attempt struct {
	Answer
	claim   Claim
	round   int
	final   bool  // the denial has been journalled, or the claim queued
	offline error // why the remote is out of reach, once that is known
}

// maxRounds is how often a claim is decided again because of other clones' claims.
const maxRounds = 64

// Claim has s's ledger decide on a claim, and the remote confirm that. A grant is
// final once the remote has taken it, and a denial once the remote has shown that
// the holder still holds. Claim calls meanwhile after each grant, beside the push.
func (l *Link) Claim(ctx context.Context, s *state.Store, c Claim, meanwhile func()) (Answer, error) {
	remote := func() Remote { return l.RemoteFor(c.Patterns) }
	for a := (&attempt{claim: c}); a.round < maxRounds; a.round++ {
		if err := s.Change(ctx, func(v *state.View) (err error) {
			a.View = v
			a.Lease, a.Conflicts, err = v.Claim(v.Actor, c.Claim, v.Now)
			if a.final = err == nil && a.Lease == nil && remote().isFinal(a, a.Conflicts, v.Now); a.final {
				return v.Refuse(v.Actor, c.Claim, a.Conflicts, v.Now)
			}
			return err
		}); err != nil {
			return Answer{}, err
		}
		if done, err := remote().confirm(ctx, a, meanwhile); done || err != nil {
			return a.Answer, err
		}
	}
	return Answer{}, fmt.Errorf("the claim was not confirmed: other clones got in first %d times", maxRounds)
}

// isFinal does not trust a conflict until the remote has been asked. Nor does it
// trust another worktree's provisional lease, which may yet lose, for a few rounds.
func (r *gitRemote) isFinal(a *attempt, conflicts []lease.Conflict, now time.Time) bool {
	confirmed := slices.ContainsFunc(conflicts, func(c lease.Conflict) bool {
		return !c.Holder.Provisional || !c.Holder.ExpiresAt.After(now)
	})
	return a.offline != nil || a.round > 0 && confirmed || a.round > 8
}

func (r *gitRemote) confirm(ctx context.Context, a *attempt, meanwhile func()) (done bool, _ error) {
	switch {
	case a.Lease != nil:
		var beside sync.WaitGroup
		beside.Go(meanwhile)
		defer beside.Wait()
		return r.pushGrant(ctx, a)
	case a.final:
		r.warnStale(a.offline)
		return true, nil
	}
	if a.offline = r.exchange(ctx, fetchFirst); errors.Is(a.offline, errUnreachable) {
		return false, nil
	}
	return false, a.offline
}

// pushGrant pushes a grant, unless the remote is already known to be out of reach,
// and takes it back if it may not stand. It is not done if another clone won.
func (r *gitRemote) pushGrant(ctx context.Context, a *attempt) (done bool, err error) {
	pushErr, clone := a.offline, a.View.Clone
	if pushErr == nil {
		pushErr = r.exchange(ctx, pushClaim)
	}
	ctx = context.WithoutCancel(ctx)
	if a.View, err = r.state.Read(ctx); err != nil {
		return true, err
	}
	current, live := a.View.Lease(a.Lease.ID, a.View.Now)
	// A lease that is shorter than the push is gone too. It was granted if no one else has the paths.
	ranOut := !live && !a.View.Now.Before(a.Lease.ExpiresAt) &&
		len(a.View.Obstacles(a.View.Actor, a.claim.Claim, a.View.Now)) == 0
	// Even if our push failed, another worktree's may have carried the lease. For a new lease
	// Provisional shows that. One that was only extended was confirmed before, so we cannot tell.
	confirmed := pushErr == nil && ranOut || live && !current.Provisional && (pushErr == nil || current.Renewals == 0)
	unreachable := errors.Is(pushErr, errUnreachable)
	if live {
		a.Lease = &current
	}
	switch {
	case live && a.View.Clone != clone:
		return false, nil // a copy of this clone won, under the same name
	case confirmed, (live || ranOut) && unreachable && !a.claim.DenyOffline:
		r.state.Warn(pushErr)
		return true, nil
	}
	if err := r.state.Change(ctx, func(v *state.View) error {
		v.EndUnconfirmed(v.Actor, a.Lease.ID, v.Now)
		return nil
	}); err != nil {
		return true, err
	}
	switch a.Lease = nil; {
	case !live && !ranOut:
		return false, nil
	case unreachable:
		r.state.Warn(pushErr)
		a.Offline = true
		return true, nil
	case r.SyncLater != nil && !errors.Is(pushErr, errRefuses): // the push may have got through, and others should not wait for that lease
		r.SyncLater()
	}
	return true, fmt.Errorf("the claim was not confirmed: %w", cmp.Or(pushErr, errUnreachable))
}
