package board

import (
	"context"

	"github.com/git-dibs/git-dibs/lease/internal/guard"
)

// A HeadMove is a git command that leaves a checkout's branch, or takes commits off it.
type HeadMove struct {
	Dir     string // the absolute path of the folder in which git runs
	Switch  bool   // it checks out Branch, or detaches HEAD if that is ""
	Branch  string // "-" is the previous one; without Switch, "" is the current one
	Onto    string // a revision after which Branch's commits are dropped or replaced
	Replays string // if set, a revision after which they are instead replayed as they are
}

// CheckHeadMove guards a move. It is stopped if another session is at work in that
// checkout on the branch that it leaves, or has made a commit that it drops.
func (b *Board) CheckHeadMove(ctx context.Context, m HeadMove) (Verdict, error) {
	repo, err := b.checkoutAt(m.Dir)
	if err != nil {
		return Verdict{}, err
	}
	return verdict(b.guard.MoveHead(ctx, repo, guard.HeadMove(m)))
}
