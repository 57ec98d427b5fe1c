package board

import (
	"context"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state"
)

// Pause takes the worktree out of coordination for d, or until [Board.Resume]
// if d is zero. It releases, and returns, the automatic claims made there and
// the agent's own.
func (b *Board) Pause(ctx context.Context, d time.Duration) ([]lease.Lease, error) {
	defer b.share.Remote().Push(ctx)
	return state.Update(ctx, b.state, func(v *state.View) ([]lease.Lease, error) {
		return v.EndForPause(v.Actor, v.Now), memo.Pause(b.Repo().Worktree, d, v.Now)
	})
}

// Resume ends the worktree's pause, if it has one.
func (b *Board) Resume() error {
	return memo.Resume(b.Repo().Worktree)
}
