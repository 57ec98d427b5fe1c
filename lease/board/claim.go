package board

import (
	"cmp"
	"context"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/queue"
	"github.com/git-dibs/git-dibs/lease/internal/share"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/lessons"
)

// Forever is the [ClaimRequest.Wait] that lasts until the context ends.
const Forever time.Duration = 1<<63 - 1

// A ClaimRequest asks for a lease.
type ClaimRequest struct {
	// Patterns are paths and globs, relative to the board's folder; ":/" starts
	// at the root. A folder means all that is in it.
	Patterns []string
	// Resources are names that are no paths, such as "db". The name of a pool asks for
	// any free member, and a name such as "port:3000" for that one.
	Resources []string
	// Run, if set, is the command that the lease is for. It implies Separate.
	Run    *Run
	Reason string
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

	// Resources are those that were granted, each with its member if it is a pool.
	Resources []lease.Resource `json:"resources,omitempty"`
	// Inherited is set if the caller is inside runs that hold all that it asked for.
	// Lease is then one of theirs, and not the caller's to release.
	Inherited bool `json:"inherited,omitempty"`

	// Paused is set if the worktree is paused, so that the lease was not stored.
	Paused bool `json:"paused,omitempty"`
	// Offline is set if the claim was denied under dibs.offline=deny.
	Offline bool `json:"offline,omitempty"`
	// Editable is set if the claim was denied only because others are editing the files
	// in other worktrees, which does not stop an edit in this one.
	Editable bool `json:"editable,omitempty"`
}

// Claim grants every pattern and resource, or none.
func (b *Board) Claim(ctx context.Context, req ClaimRequest) (Grant, error) {
	c, err := b.readClaim(req)
	if err != nil {
		return Grant{}, err
	}
	paused := b.state.Paused()
	if paused && len(req.Resources) > 0 { // a pause is about the worktree's files
		c.Patterns, paused = ledger.Resources(c.Patterns), false
	}
	var g Grant
	switch {
	case paused:
		g, err = b.claimPaused(ctx, c)
	case req.Wait > 0:
		w := queue.Waiter{State: b.state, Share: b.share, Work: b.work, Claim: c, Waiting: req.Waiting}
		w.Ask = func(ctx context.Context, c ledger.Claim) (_ []lease.Conflict, err error) {
			g, err = b.claim(ctx, c)
			return g.Conflicts, err
		}
		g.Conflicts, err = w.Wait(ctx, req.Wait)
	default:
		g, err = b.claim(ctx, c)
	}
	if err != nil {
		return Grant{}, err
	}
	g.Conflicts, g.Unmerged, g.Lessons = orEmpty(g.Conflicts), orEmpty(g.Unmerged), orEmpty(g.Lessons)
	return g, nil
}

func (b *Board) readClaim(req ClaimRequest) (ledger.Claim, error) {
	patterns, err := b.state.Paths.Patterns(req.Patterns[:min(len(req.Patterns), ledger.MaxClaimPatterns)])
	size := max(len(req.Patterns), len(patterns)) + len(req.Resources)
	if err := cmp.Or(ledger.CheckClaim(size, req.Reason), ledger.CheckTTL(req.TTL), err, ledger.CheckGlobs(patterns...)); err != nil {
		return ledger.Claim{}, err
	}
	c := ledger.Claim{
		Patterns: patterns, Reason: req.Reason, Separate: req.Separate || req.Run != nil,
		TTL: cmp.Or(req.TTL, b.settings.TTL), Fixed: req.TTL != 0,
	}
	if req.Run != nil && len(req.Resources) > 0 {
		c.Run = req.Run.state.ID
	}
	err = b.addResources(&c, req.Resources)
	return c, err
}

// claim asks once, and adds what the claimer should know.
func (b *Board) claim(ctx context.Context, c ledger.Claim) (Grant, error) {
	paths := ledger.Paths(c.Patterns)
	if b.settings.Unmerged == Deny && len(paths) > 0 {
		if denial, err := b.denyUnmerged(ctx, c); err != nil || denial.Unmerged != nil {
			return denial, err
		}
	}
	// The search follows the grant, so as not to miss a change that was made under
	// a lease released just before.
	var search work.Search
	a, err := b.share.Claim(ctx, b.work.WithHolds(b.state, c.Patterns), share.Claim{Claim: c, DenyOffline: b.settings.Offline == Deny},
		func() {
			if len(paths) > 0 {
				search = b.work.Search(ctx, paths)
			}
		})
	if err != nil || a.Lease == nil {
		editable := err == nil && !a.Offline && len(paths) == len(c.Patterns) &&
			a.View.MayEdit(a.View.Actor, c.Patterns, b.settings.AutoClaim == Everywhere, a.View.Now)
		return Grant{Conflicts: a.Conflicts, Offline: a.Offline, Editable: editable}, err
	}
	g := Grant{Granted: true, Lease: a.Lease, Resources: a.View.Allotted(c, *a.Lease)}
	if _, g.Inherited = a.View.Inherited(c, a.View.Now); len(paths) > 0 {
		g.Unmerged, g.Lessons = search.Unmerged(ctx, b.state, a.View), b.lessonsAbout(a.View.Actor, paths)
		work.Untold(b.state, a.View.Actor, g.Unmerged) // so that a hook does not repeat them
	}
	return g, nil
}

// denyUnmerged returns the denial of a claim of what others have changed, if they have.
func (b *Board) denyUnmerged(ctx context.Context, c ledger.Claim) (g Grant, _ error) {
	b.share.Remote().Refresh(ctx, 0)
	v, err := b.state.Read(ctx)
	if err != nil {
		return g, err
	}
	if g.Unmerged = b.work.Search(ctx, ledger.Paths(c.Patterns)).Unmerged(ctx, b.state, v); g.Unmerged == nil {
		return g, nil
	}
	return state.Update(ctx, b.work.WithHolds(b.state, c.Patterns), func(v *state.View) (Grant, error) {
		if g.Conflicts = v.Obstacles(v.Actor, c, v.Now); len(g.Conflicts) > 0 {
			return g, v.Refuse(v.Actor, c, g.Conflicts, v.Now)
		}
		v.Deny(v.Actor, nil, g.Unmerged, c.Reason, v.Now)
		return g, nil
	})
}

// claimPaused grants a claim against an empty ledger, and stores nothing.
func (b *Board) claimPaused(ctx context.Context, c ledger.Claim) (Grant, error) {
	v, err := b.state.Read(ctx)
	if err != nil {
		return Grant{}, err
	}
	granted, _, err := new(ledger.Ledger).Claim(v.Actor, c, v.Now)
	return Grant{Granted: err == nil, Lease: granted, Paused: true}, err
}
