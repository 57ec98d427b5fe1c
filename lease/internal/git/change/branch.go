package change

import (
	"context"
	"os/exec"

	"github.com/git-dibs/git-dibs/lease/internal/tether"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// MoveRef moves a ref that no worktree has checked out, if it is still at from.
func MoveRef(ctx context.Context, repo *gitrepo.Repo, ref, from, to string) error {
	return finish(repo.Command(context.WithoutCancel(ctx), "update-ref", "-m", "dibs land", ref, to, from))
}

// FastForward moves a worktree's branch and its files to a later commit. Git changes
// nothing if that would overwrite a file that is not committed, even an ignored one.
func FastForward(ctx context.Context, repo *gitrepo.Repo, to string) error {
	cmd := repo.Command(context.WithoutCancel(ctx), "-c", "maintenance.auto=false", "merge", "--quiet", "--ff-only",
		"--no-squash", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", to)
	cmd.Env = append(cmd.Env, "GIT_REFLOG_ACTION=dibs land")
	return finish(cmd)
}

// finish runs a command to its end whatever happens to dibs, so that no change is left half made.
func finish(cmd *exec.Cmd) error {
	tether.Loosen(cmd)
	_, err := gitrepo.Output(cmd)
	return err
}
