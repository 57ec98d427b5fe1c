package gitrepo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Command prepares git to run at the root of the worktree, with the user's
// hooks off, no optional locks and literal pathspecs. Callers may append to
// its Env. Because hooks are turned off through core.hooksPath, ask Config for
// that setting, not the command.
func (r *Repo) Command(ctx context.Context, args ...string) *exec.Cmd {
	noHooks := []string{
		"-c", "core.hooksPath=" + os.DevNull,
		// A newer git also takes hooks from its config. These are the ones that plumbing runs.
		"-c", "hook.reference-transaction.enabled=false",
		"-c", "hook.post-index-change.enabled=false",
	}
	return r.command(ctx, append(noHooks, args...)...)
}

// Git runs Command and returns its standard output, as Output does.
func (r *Repo) Git(ctx context.Context, args ...string) ([]byte, error) {
	out, err := Output(r.Command(ctx, args...))
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("%w: %w", err, ctx.Err())
	}
	return out, err
}

// Output runs a git command and returns its standard output, even if it
// fails. The error quotes what git said, and wraps an *exec.ExitError.
func Output(cmd *exec.Cmd) ([]byte, error) {
	out, err := cmd.Output()
	if err == nil || errors.Is(err, exec.ErrWaitDelay) { // git succeeded, and left a daemon holding its pipes
		return out, nil
	}
	failure := &gitError{command: subcommand(cmd.Args[1:]), cause: err}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		failure.stderr = string(bytes.TrimSpace(exit.Stderr))
	}
	return out, failure
}

func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, r.git(), args...)
	cmd.Dir = r.runDir()
	cmd.WaitDelay = time.Second
	cmd.Env = append(Detach(r.env), "GIT_DIR="+r.gitDirForGit(), "GIT_OPTIONAL_LOCKS=0",
		"GIT_LITERAL_PATHSPECS=1", "GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0")
	if r.Root != "" {
		cmd.Env = append(cmd.Env, "GIT_WORK_TREE="+r.Root)
	}
	if r.Getenv("GIT_COMMON_DIR") != "" {
		cmd.Env = append(cmd.Env, "GIT_COMMON_DIR="+r.CommonDir)
	}
	if r.index != "" {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+r.index)
	}
	return cmd
}

// lookGit searches the PATH of env, where os/exec would search the process's.
func lookGit(env []string) string {
	for _, dir := range filepath.SplitList(Getenv(env, "PATH")) {
		if git, err := exec.LookPath(filepath.Join(dir, "git")); err == nil && filepath.IsAbs(dir) {
			return git
		}
	}
	return "git"
}

type gitError struct {
	command, stderr string
	cause           error
}

func (e *gitError) Error() string {
	if e.stderr == "" {
		return fmt.Sprintf("git %s: %v", e.command, e.cause)
	}
	return fmt.Sprintf("git %s: %s", e.command, e.stderr)
}

func (e *gitError) Unwrap() error { return e.cause }

func subcommand(args []string) string {
	for i, arg := range args {
		if !strings.HasPrefix(arg, "-") && (i == 0 || args[i-1] != "-c" && args[i-1] != "-C") {
			return arg
		}
	}
	return strings.Join(args, " ")
}

func exited(err error, status int) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == status
}
