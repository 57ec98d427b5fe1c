package board

import (
	"context"
	"path/filepath"

	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// Discard guards a git command that would wipe out, or carry off, the uncommitted changes
// to some files. It is stopped by a file that another agent holds and works on in that
// checkout, by another live session's changes, and by someone else's uncommitted lesson.
func (b *Board) Discard(ctx context.Context, files ...string) (Verdict, error) {
	return verdict(b.guard.Discard(ctx, checkout.Selection{}, files))
}

// A Selection is the uncommitted changes that a git command takes.
type Selection struct {
	Dir       string   // the absolute path of the folder in which git runs
	Pathspecs []string // as the command has them; none means the whole worktree

	Staged, Unstaged bool
	Untracked        bool // the files in folders that git knows
	UntrackedFolders bool // and those in other folders too
	// Abort is set for a command that gives up a merge, a cherry-pick or a revert. It
	// takes what else is staged, and nothing if none of those has stopped.
	Abort bool
	// Keeps is set for a command that stages or commits the changes, and so loses none.
	Keeps bool
}

// CheckDiscard is [Board.Discard] for the files that s selects. If the command may go
// ahead, it saves them.
func (b *Board) CheckDiscard(ctx context.Context, s Selection) (Verdict, error) {
	repo, err := b.checkoutAt(s.Dir)
	if err != nil {
		return Verdict{}, err
	}
	files, changed, err := checkout.Selection(s).Among(ctx, repo)
	if err != nil {
		return Verdict{}, err
	}
	for i, file := range files {
		files[i] = filepath.Join(repo.Root, file)
	}
	v, err := verdict(b.guard.Discard(ctx, checkout.Selection(s), files))
	if !v.Blocked && !s.Keeps && len(changed) > 0 {
		b.state.Warn(b.track(ctx, repo, func(t *checkout.Tracker) error { return t.SaveFiles(ctx, changed) }))
	}
	return v, err
}

// checkoutAt returns the repository as seen from the worktree around a folder.
func (b *Board) checkoutAt(dir string) (*gitrepo.Repo, error) {
	f, _, err := b.state.Paths.File(dir, false)
	return b.Repo().In(f.Worktree), err
}
