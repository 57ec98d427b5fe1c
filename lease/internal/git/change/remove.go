package change

import (
	"context"
	"fmt"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// RemoveWorktree removes a linked worktree, with its ignored files, if it is still at a
// commit. Git refuses one that is locked, or has changed or untracked files.
func RemoveWorktree(ctx context.Context, repo *gitrepo.Repo, w gitrepo.Worktree, commit string) error {
	switch _, head, err := repo.In(w).Head(ctx); {
	case err != nil:
		return err
	case head != commit:
		return fmt.Errorf("it has just moved to %.12s", head)
	}
	// In drops the caller's GIT_INDEX_FILE, and the setting could hide files from git's own check.
	_, err := line(detached(ctx, repo.In(repo.Worktree), "-c", "status.showUntrackedFiles=normal", "worktree", "remove", "--", w.Root))
	return err
}

// DeleteBranch deletes a branch and its settings, if it is still at a commit.
func DeleteBranch(ctx context.Context, repo *gitrepo.Repo, branch, commit string) error {
	if _, err := line(detached(ctx, repo, "update-ref", "--no-deref", "-d", "refs/heads/"+branch, commit)); err != nil {
		return err
	}
	_ = detached(ctx, repo, "config", "--local", "--remove-section", "branch."+branch).Run() // it fails if there are none
	return nil
}
