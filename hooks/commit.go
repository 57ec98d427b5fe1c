package hooks

import (
	"context"
	"errors"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
)

// PreCommit judges the commit that git is about to make. All that goes wrong is
// told to opts.Warn, and blocks nothing.
//
// Git does not tell a hook that a commit is an amendment, so one is judged by
// what it changes in the commit that it replaces.
func PreCommit(ctx context.Context, opts board.Options) (verdict board.Verdict) {
	inGitHook(ctx, "pre-commit", opts, func(ctx context.Context, b *board.Board) (err error) {
		verdict, err = b.CheckNextCommit(ctx, nil)
		return err
	})
	return verdict
}

// PostCommit journals the commit that git has just made, and returns the other
// agents' leases that it went into. All that goes wrong is told to opts.Warn.
func PostCommit(ctx context.Context, opts board.Options) (conflicts []lease.Conflict) {
	inGitHook(ctx, "post-commit", opts, func(ctx context.Context, b *board.Board) (err error) {
		conflicts, err = b.RecordLastCommit(ctx)
		return err
	})
	return conflicts
}

// CommitCollisions returns the collisions of the commit that git has just made, unless
// its author has been told of them. All that goes wrong is told to opts.Warn.
func CommitCollisions(ctx context.Context, opts board.Options) (collisions []lease.Collision) {
	inGitHook(ctx, "post-commit", opts, func(ctx context.Context, b *board.Board) (err error) {
		collisions, err = b.Collisions(ctx, board.CollisionRequest{Tell: board.TheAgent})
		return err
	})
	return collisions
}

func inGitHook(ctx context.Context, hook string, opts board.Options, job func(context.Context, *board.Board) error) {
	r := newRun(hook, opts)
	r.attempt(func() error {
		b, err := board.Open(ctx, r.opts)
		if errors.Is(err, board.ErrUninstalled) {
			return nil
		}
		if err != nil || b.Settings().Guard == board.Off {
			return err
		}
		r.boards = append(r.boards, b)
		return r.inTime(ctx, func(ctx context.Context) error { return job(ctx, b) })
	})
	r.finish()
}
