package board

import (
	"context"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/rivals"
)

// Rivals returns the names of the worktrees in each group of rivals.
func (b *Board) Rivals() ([][]string, error) {
	groups, err := b.rivals().List()
	return orEmpty(groups), err
}

// MakeRivals makes a group of worktrees, named as in [CompareRequest], that try one task.
// Its members neither block nor hear of each other, and only one of them lands.
func (b *Board) MakeRivals(ctx context.Context, worktrees ...string) error {
	return b.rivals().Form(ctx, worktrees)
}

// EndRivals ends the groups that some worktrees are in; by default this worktree's, or the
// only one. Where the members' leases overlap, it releases and returns the later.
func (b *Board) EndRivals(ctx context.Context, worktrees ...string) ([]lease.Lease, error) {
	defer b.share.Remote().Push(ctx)
	released, err := b.rivals().End(ctx, worktrees)
	return orEmpty(released), err
}

func (b *Board) rivals() rivals.Groups { return rivals.Groups{State: b.state, Finder: b.work} }
