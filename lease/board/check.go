package board

import (
	"cmp"
	"context"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/state"
)

// A Report answers a check.
type Report struct {
	Free      bool             `json:"free"`
	Conflicts []lease.Conflict `json:"conflicts"`
	Unmerged  []lease.Unmerged `json:"unmerged"`
}

// Check reports what would deny a claim of patterns, and who has unmerged
// changes to them. It changes nothing.
func (b *Board) Check(ctx context.Context, patterns ...string) (Report, error) {
	return b.CheckClaim(ctx, ClaimRequest{Patterns: patterns})
}

// CheckClaim is [Board.Check] for a request's patterns and resources. If the request
// would wait, it first does so as [Board.AwaitFree] does.
func (b *Board) CheckClaim(ctx context.Context, req ClaimRequest) (Report, error) {
	c, err := b.readCheck(req)
	if err == nil && req.Wait > 0 {
		err = b.awaitFree(ctx, req.Wait, c)
	}
	if err != nil {
		return Report{}, err
	}
	return b.check(ctx, c)
}

// CheckPaths is [Board.Check] for file names, in which no character is special.
func (b *Board) CheckPaths(ctx context.Context, paths ...string) (Report, error) {
	patterns, err := b.state.Paths.Files(paths)
	if err != nil {
		return Report{}, err
	}
	if b.state.Paused() {
		patterns = nil
	}
	return b.check(ctx, ledger.Claim{Patterns: patterns})
}

// readCheck returns the claim to look into. In a paused worktree every path is free.
func (b *Board) readCheck(req ClaimRequest) (c ledger.Claim, err error) {
	c.Patterns, err = b.state.Paths.Patterns(req.Patterns)
	if err = cmp.Or(err, ledger.CheckGlobs(c.Patterns...)); err != nil {
		return c, err
	}
	if b.state.Paused() {
		c.Patterns = nil
	}
	err = b.addResources(&c, req.Resources)
	return c, err
}

func (b *Board) check(ctx context.Context, c ledger.Claim) (Report, error) {
	conflicts, v, err := b.conflicts(ctx, c)
	if err != nil {
		return Report{}, err
	}
	r := Report{Conflicts: orEmpty(conflicts), Unmerged: []lease.Unmerged{}}
	if paths := ledger.Paths(c.Patterns); len(paths) > 0 {
		r.Unmerged = orEmpty(b.work.Search(ctx, paths).Unmerged(ctx, b.state, v))
	}
	r.Free = len(r.Conflicts) == 0 && (len(r.Unmerged) == 0 || b.settings.Unmerged != Deny)
	return r, nil
}

// AwaitFree returns once no lease or waiter would deny a claim of patterns, or when its
// patience, which may be [Forever], has run out. It claims nothing, and joins no queue.
func (b *Board) AwaitFree(ctx context.Context, patience time.Duration, patterns ...string) error {
	c, err := b.readCheck(ClaimRequest{Patterns: patterns})
	if err != nil {
		return err
	}
	return b.awaitFree(ctx, patience, c)
}

func (b *Board) awaitFree(ctx context.Context, patience time.Duration, c ledger.Claim) error {
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	since, untilChange := b.state.Now(), b.state.Watch(state.LeasesRef)
	conflicts, _, err := b.conflicts(ctx, c)
	for err == nil && len(conflicts) > 0 && untilChange(waiting) == nil {
		untilChange = b.state.Watch(state.LeasesRef)
		conflicts, err = b.share.PollOn(ctx, b.work.WithHolds(b.state, c.Patterns), c, since)
	}
	return cmp.Or(err, context.Cause(ctx))
}

func (b *Board) conflicts(ctx context.Context, c ledger.Claim) ([]lease.Conflict, *state.View, error) {
	if len(c.Patterns) == 0 {
		return nil, nil, nil
	}
	return b.share.ConsultOn(ctx, b.work.WithHolds(b.state, c.Patterns), c)
}
