package board

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// Reopen returns the board under today's settings, for a program that runs for days.
// If its folder has been removed since, as a finished worktree is, the new board
// is in the main worktree, and by default goes by that one's name.
func (b *Board) Reopen(ctx context.Context) (*Board, error) {
	return b.reopenOrMove(ctx, b.opts.Warn)
}

func (b *Board) reopenOrMove(ctx context.Context, warn func(error)) (*Board, error) {
	common := b.Repo().CommonDir
	// What is left of a folder may be in no repository, or in another one around it.
	gone := func(next *Board, err error) bool {
		return errors.Is(err, gitrepo.ErrNotRepository) || errors.Is(err, fs.ErrNotExist) || err == nil && next.Repo().CommonDir != common
	}
	if next, err := b.reopen(ctx, warn); !gone(next, err) {
		return next, err
	}
	opts := b.opts
	opts.Dir, opts.Warn = common, warn // a bare repository has no other folder
	if all, _ := b.Repo().Worktrees(); len(all) > 0 && all[0].GitDir == common {
		opts.Dir = all[0].Root
	}
	if next, err := Open(ctx, opts); !gone(next, err) {
		return next, err
	}
	return nil, fmt.Errorf("the repository is no longer at %s", common)
}
