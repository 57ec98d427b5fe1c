package hooks

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/hooks/internal/shell"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// checkUnhooked does the work of the pre-commit hook, where that will not run.
func (g *guard) checkUnhooked(ctx context.Context, repo *gitrepo.Repo, taken board.Selection) error {
	b, err := g.committer(ctx, repo)
	if b == nil {
		return err
	}
	verdict, err := b.CheckNextCommit(ctx, &taken)
	if g.rule(verdict, committing); !verdict.Blocked {
		_, head, _ := repo.Head(ctx)
		g.memo(repo, headBefore).Write(head + "\n")
	}
	return err
}

// headBefore is the memo by which to tell, after a shell command, whether it committed.
const headBefore = "head"

// recordUnhooked does the work of the post-commit hook, where that has not run.
func (g *guard) recordUnhooked(ctx context.Context, discards []shell.Discard) error {
	i := slices.IndexFunc(discards, func(s shell.Discard) bool { return s.Commit })
	if i < 0 || !g.event.NoGitHooks {
		return nil
	}
	repo, err := g.checkout(checkoutOf(discards[i].Dir))
	if repo == nil || err != nil {
		return err
	}
	memo := g.memo(repo, headBefore)
	before := memo.Read()
	if _, head, err := repo.Head(ctx); !memo.Remove() || err != nil || before == head+"\n" {
		return err
	}
	b, err := g.committer(ctx, repo)
	if b == nil {
		return err
	}
	conflicts, err := b.RecordLastCommit(ctx)
	g.told = append(g.told, labelled("warning: committed all the same", committing.findings(board.Verdict{Conflicts: conflicts}, g.opts.Now()))...)
	return err
}

// committer returns a board in the very worktree in which a commit is made.
func (g *guard) committer(ctx context.Context, repo *gitrepo.Repo) (*board.Board, error) {
	for _, b := range g.boards {
		if b.Repo().Root == repo.Root {
			return b, nil
		}
	}
	return g.open(ctx, repo.Root, repo.Environ())
}
