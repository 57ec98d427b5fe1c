package board

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/prune"
)

// A PruneRequest says what may be removed.
type PruneRequest struct {
	Names   []string // local branches and worktrees; the default is all
	Ignored bool     // ignored files may go with their worktree
}

// A Pruning answers [Board.PlanPrune] and [Board.Prune].
type Pruning struct {
	DryRun  bool             `json:"dry_run"` // it is a plan, and nothing has been removed
	Removed []lease.Leftover `json:"removed"`
	// Kept is what stays although its work has landed, or although it was named.
	Kept []lease.Leftover `json:"kept"`
}

// PlanPrune finds the worktrees and local branches whose work has all landed, and that
// hold nothing else. It changes nothing.
func (b *Board) PlanPrune(ctx context.Context, req PruneRequest) (Pruning, error) {
	o, err := b.pruner(req).Decide(ctx)
	if err != nil {
		return Pruning{}, err
	}
	return Pruning{DryRun: true, Removed: orEmpty(o.Removed), Kept: orEmpty(o.Kept)}, nil
}

// Prune carries out the plan that was made for a request. It checks everything again, and
// keeps what has changed since. After an error, some things may have been removed.
func (b *Board) Prune(ctx context.Context, req PruneRequest, plan Pruning) (Pruning, error) {
	o, err := b.pruner(req).Remove(ctx, plan.Removed)
	return Pruning{Removed: orEmpty(o.Removed), Kept: orEmpty(slices.Concat(plan.Kept, o.Kept))}, err
}

func (b *Board) pruner(req PruneRequest) *prune.Pruner {
	return &prune.Pruner{State: b.state, Share: b.share, Finder: b.work, Names: req.Names, Ignored: req.Ignored, Ours: b.opts.Ours}
}
