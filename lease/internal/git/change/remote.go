package change

import (
	"context"
	"fmt"
	"os/exec"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Remote is one branch on a git remote.
type Remote struct {
	Repo         *gitrepo.Repo
	Name, Branch string
	Interactive  bool // git may ask for credentials
}

// A DeclinedError is a push that the remote has turned down.
type DeclinedError struct{ error }

// Fetch brings the remote-tracking branch up to date, and returns its commit.
func (r Remote) Fetch(ctx context.Context) (string, error) {
	tracking := "refs/remotes/" + r.Name + "/" + r.Branch
	_, err := line(r.command(ctx, "fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules",
		"--no-auto-maintenance", "--", r.Name, "+refs/heads/"+r.Branch+":"+tracking))
	if err != nil {
		return "", err
	}
	return r.Repo.Resolve(ctx, tracking)
}

// Push moves the branch to a commit, without force.
func (r Remote) Push(ctx context.Context, commit string) error {
	out, err := line(r.command(ctx, "push", "--porcelain", "--no-follow-tags", "--", r.Name, commit+":refs/heads/"+r.Branch))
	if err != nil && strings.Contains(out, "[remote rejected]") {
		return DeclinedError{err}
	}
	if err != nil && out != "" { // such as what the pre-push hook has printed
		return fmt.Errorf("%w\n%s", err, out)
	}
	return err
}

// command is git as the user would run it: with their hooks, and their environment.
func (r Remote) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := r.Repo.Command(ctx)
	if cmd.Args, cmd.Env = append(cmd.Args[:1], args...), r.Repo.Environ(); !r.Interactive {
		cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0")
	}
	return cmd
}
