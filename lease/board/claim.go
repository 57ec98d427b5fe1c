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
	// Editable is set if the claim was denied only because others are editing the files
	// in other worktrees, which does not stop an edit in this one.
	Editable bool `json:"editable,omitempty"`
}

// Claim grants every pattern or none.
func (b *Board) Claim(ctx context.Context, req ClaimRequest) (Grant, error) {
	patterns, err := b.state.Paths.Patterns(req.Patterns[:min(len(req.Patterns), ledger.MaxClaimPatterns)])
	if err := cmp.Or(ledger.CheckClaim(max(len(req.Patterns), len(patterns)), req.Reason), ledger.CheckTTL(req.TTL), err); err != nil {
		return Grant{}, err
	}
	c := ledger.Claim{
		Patterns: patterns, Reason: req.Reason, Separate: req.Separate,
		TTL: cmp.Or(req.TTL, b.settings.TTL), Fixed: req.TTL != 0,
	}
	var g Grant
	switch {
	case b.state.Paused():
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

// claim asks once, and adds what the claimer should know.
func (b *Board) claim(ctx context.Context, c ledger.Claim) (Grant, error) {
	if b.settings.Unmerged == Deny {
		if denial, err := b.denyUnmerged(ctx, c); err != nil || denial.Unmerged != nil {
			return denial, err
		}
	}
	// The search follows the grant, so as not to miss a change that was made under
	// a lease released just before.
	var search work.Search
	a, err := b.share.Claim(ctx, b.work.WithHolds(b.state, c.Patterns), share.Claim{Claim: c, DenyOffline: b.settings.Offline == Deny},
		func() { search = b.work.Search(ctx, c.Patterns) })
	if err != nil || a.Lease == nil {
		editable := err == nil && !a.Offline && a.View.MayEdit(a.View.Actor, c.Patterns, b.settings.AutoClaim == Everywhere, a.View.Now)
		return Grant{Conflicts: a.Conflicts, Offline: a.Offline, Editable: editable}, err
	}
	g := Grant{Granted: true, Lease: a.Lease, Unmerged: search.Unmerged(ctx, b.state, a.View), Lessons: b.lessonsAbout(a.View.Actor, c.Patterns)}
	work.Untold(b.state.Memos, a.View.Actor, g.Unmerged) // so that a hook does not repeat them
	return g, nil
}

// denyUnmerged returns the denial of a claim of what others have changed, if they have.
func (b *Board) denyUnmerged(ctx context.Context, c ledger.Claim) (g Grant, _ error) {
	b.share.Remote().Refresh(ctx, 0)
	v, err := b.state.Read(ctx)
	if err != nil {
		return g, err
	}
	if g.Unmerged = b.work.Search(ctx, c.Patterns).Unmerged(ctx, b.state, v); g.Unmerged == nil {
		return g, nil
	}
	return state.Update(ctx, b.work.WithHolds(b.state, c.Patterns), func(v *state.View) (Grant, error) {
		if g.Conflicts = v.Conflicts(v.Actor, c.Patterns, c.Ticket, v.Now); len(g.Conflicts) > 0 {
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
