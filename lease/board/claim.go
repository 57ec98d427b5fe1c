package board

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
	"github.com/git-dibs/git-dibs/lessons"
)

// Forever is the [ClaimRequest.Wait] that lasts until the context ends.
const Forever time.Duration = 1<<63 - 1

// A ClaimRequest asks for a lease.
type ClaimRequest struct {
	// Patterns are paths and globs, relative to the board's folder; ":/" starts
	// at the root. A folder means all that is in it.
	Patterns []string
	Reason   string
	// TTL is how long the lease lasts. Without one it lasts for dibs.ttl, and a
	// client session renews it while active and gives it up when it ends.
	TTL time.Duration
	// Separate asks for a new lease even of paths that the agent holds, so that
	// releasing it by its id leaves the agent's other leases as they were.
	Separate bool

	// Wait is how long to queue for the paths if they are held.
	Wait time.Duration
	// Waiting is told, about once a second, what the claim is waiting for.
	Waiting func([]lease.Conflict)
}

// A Grant answers a claim.
type Grant struct {
	Granted   bool             `json:"granted"`
	Lease     *lease.Lease     `json:"lease"` // nil unless granted
	Conflicts []lease.Conflict `json:"conflicts"`
	// Unmerged deny the claim only under dibs.unmerged=deny.
	Unmerged []lease.Unmerged `json:"unmerged"`
	// Lessons are about the claimed paths. They have no bodies.
	Lessons []lessons.Lesson `json:"lessons"`

	// Paused is set if the worktree is paused, so that the lease was not stored.
	Paused bool `json:"paused,omitempty"`
	// Offline is set if the claim was denied under dibs.offline=deny.
	Offline bool `json:"offline,omitempty"`
}

// Claim grants every pattern or none.
func (b *Board) Claim(ctx context.Context, req ClaimRequest) (Grant, error) {
	if err := cmp.Or(ledger.CheckClaim(len(req.Patterns), req.Reason), ledger.CheckTTL(req.TTL)); err != nil {
		return Grant{}, err
	}
	patterns, err := b.resolve(req.Patterns)
	if err != nil {
		return Grant{}, err
	}
	c := ledger.Claim{
		Patterns: patterns, Reason: req.Reason, Separate: req.Separate,
		TTL: cmp.Or(req.TTL, b.settings.TTL), Fixed: req.TTL != 0,
	}
	var g Grant
	switch {
	case b.paused(b.repo.Worktree):
		g, err = b.pretend(ctx, c)
	case req.Wait > 0:
		g, err = b.wait(ctx, c, req)
	default:
		g, err = b.claim(ctx, c)
	}
	if err != nil {
		return Grant{}, err
	}
	g.Conflicts, g.Unmerged, g.Lessons = orEmpty(g.Conflicts), orEmpty(g.Unmerged), orEmpty(g.Lessons)
	return g, nil
}

// claim asks once, and adds what the claimer should know.
func (b *Board) claim(ctx context.Context, c ledger.Claim) (Grant, error) {
	if b.settings.Unmerged == Deny {
		b.refresh(ctx, 0)
		if changes := b.unmerged(ctx, b.repo, c.Patterns); len(changes) > 0 {
			return b.denyUnmerged(ctx, c, changes)
		}
	}
	// The search follows the grant: a change made under a lease that was released
	// just before must not be missed.
	var found search
	g, actor, err := b.settle(ctx, c, func() { found = b.search(ctx, b.repo, c.Patterns) })
	if err != nil || !g.Granted {
		return g, err
	}
	g.Unmerged = b.report(ctx, found)
	b.untold(actor, g.Unmerged)
	g.Lessons = b.lessonsAbout(actor, c.Patterns)
	return g, nil
}

// settle gets the final answer to a claim. When the leases are shared, a grant
// is final once the remote has taken it, and a denial once the remote has been
// asked whether the holder still holds. It calls next once this clone has
// granted the claim, while the push is on its way.
func (b *Board) settle(ctx context.Context, c ledger.Claim, next func()) (Grant, ledger.Actor, error) {
	var offline error
	for asked := 0; ; asked++ {
		var actor ledger.Actor
		var clone string
		var final bool
		g, err := update(ctx, b, func(v *view) (Grant, error) {
			b.settleHolds(ctx, v, c.Patterns)
			actor, clone = v.actor, v.Clone
			granted, conflicts, err := v.Claim(v.actor, c, v.now)
			// Another worktree's claim that is still on its way may yet be outrun.
			confirmed := slices.ContainsFunc(conflicts, func(c lease.Conflict) bool {
				return !c.Holder.Provisional || !c.Holder.ExpiresAt.After(v.now)
			})
			final = !b.shared() || offline != nil || asked > 0 && confirmed || asked > 8
			if err == nil && granted == nil && final {
				err = b.deny(v, c, conflicts)
			}
			return Grant{Granted: granted != nil, Lease: granted, Conflicts: conflicts}, err
		})
		switch {
		case err != nil:
			return g, actor, err
		case g.Granted && !b.shared():
			next()
			return g, actor, nil
		case g.Granted:
			var beside sync.WaitGroup
			beside.Go(next)
			g, err = b.confirm(ctx, g, clone, offline)
			if beside.Wait(); !errors.Is(err, errOutrun) {
				return g, actor, err
			}
		case final:
			b.warnStale(offline)
			return g, actor, nil
		default:
			if offline = b.exchange(ctx, fetchFirst); offline != nil && !errors.Is(offline, errUnreachable) {
				return Grant{}, actor, offline
			}
		}
	}
}

// deny journals a denial, or queues the claim if it has a ticket.
func (b *Board) deny(v *view, c ledger.Claim, conflicts []lease.Conflict) error {
	if c.Ticket != "" {
		return v.Enqueue(v.actor, c, conflicts, v.now)
	}
	v.Attend(v.actor, c.Reason, v.now)
	v.Deny(v.actor, conflicts, c.Reason, v.now)
	return nil
}

func (b *Board) denyUnmerged(ctx context.Context, c ledger.Claim, changes []lease.Unmerged) (Grant, error) {
	return update(ctx, b, func(v *view) (Grant, error) {
		b.settleHolds(ctx, v, c.Patterns)
		g := Grant{Conflicts: v.Conflicts(v.actor, c.Patterns, c.Ticket, v.now), Unmerged: changes}
		if len(g.Conflicts) > 0 {
			return g, b.deny(v, c, g.Conflicts)
		}
		v.Attend(v.actor, c.Reason, v.now)
		v.Deny(v.actor, asConflicts(changes), c.Reason, v.now)
		return g, nil
	})
}

// errOutrun means that another machine's claim reached the remote first.
var errOutrun = errors.New("outrun")

// confirm pushes a grant, unless the remote is already known to be offline,
// and takes it back if it may not stand.
func (b *Board) confirm(ctx context.Context, g Grant, clone string, offline error) (Grant, error) {
	pushErr := offline
	if pushErr == nil {
		pushErr = b.exchange(ctx, pushFirst)
	}
	ctx = context.WithoutCancel(ctx)
	v, err := b.read(ctx)
	if err != nil {
		return Grant{}, err
	}
	current, live := v.Lease(g.Lease.ID, v.now)
	unreachable := errors.Is(pushErr, errUnreachable)
	// Another worktree's push may have carried a new lease. An extension shows no sign of that.
	confirmed := !current.Provisional && (pushErr == nil || current.Renewals == 0)
	switch {
	case live && v.Clone != clone:
		return Grant{}, errOutrun // by a copy of this clone, under the same name
	case live && (confirmed || unreachable && b.settings.Offline == Provisional):
		b.warn(pushErr)
		g.Lease = &current
		return g, nil
	case pushErr == nil && !v.now.Before(g.Lease.ExpiresAt):
		return g, nil // it was shorter than the push
	}
	if err := b.change(ctx, func(v *view) error {
		v.Withdraw(v.actor, g.Lease.ID, v.now)
		return nil
	}); err != nil {
		return Grant{}, err
	}
	switch {
	case !live:
		return Grant{}, errOutrun
	case unreachable:
		b.warn(pushErr)
		return Grant{Offline: true}, nil
	}
	if b.opts.SyncLater != nil { // the push may have landed, and others should not wait for that lease
		b.opts.SyncLater(b)
	}
	return Grant{}, fmt.Errorf("the claim was not confirmed: %w", cmp.Or(pushErr, errUnreachable))
}

// orEmpty makes JSON show an empty list as [].
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
