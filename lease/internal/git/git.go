// Package git is where the packages under lease run git. Each question is a typed
// call, and no caller builds a command line or parses git's output.
//
// Nothing here fetches, takes a lock, or changes a ref or a file. Its package change does.
package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// maxPathspecs keeps a command line short. Past it, git is asked about every path.
const maxPathspecs = 100

// pathspecs returns the end of a command line that is about paths. "" is the root.
func pathspecs(paths []string) []string {
	if len(paths) > maxPathspecs || slices.Contains(paths, "") {
		return []string{"--"}
	}
	return append([]string{"--"}, paths...)
}

// command prepares git so that a partial clone fails on a missing object instead
// of fetching it.
func command(ctx context.Context, repo *gitrepo.Repo, args ...string) *exec.Cmd {
	cmd := repo.Command(ctx, args...)
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "LC_ALL=C")
	return cmd
}

func output(cmd *exec.Cmd) (string, error) {
	out, err := gitrepo.Output(cmd)
	return string(out), err
}

// list runs a command that was given -z.
func list(ctx context.Context, repo *gitrepo.Repo, args ...string) ([]string, error) {
	out, err := output(command(ctx, repo, args...))
	return records(out), err
}

func records(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}

// answeredNo reports the exit status by which git says "none" or "conflict".
func answeredNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// read returns one of the files in a worktree's git folder, or "".
func read(w gitrepo.Worktree, name string) string {
	data, _ := os.ReadFile(filepath.Join(w.GitDir, name))
	return string(data)
}

func has(w gitrepo.Worktree, name string) bool {
	_, err := os.Lstat(filepath.Join(w.GitDir, name))
	return err == nil
}

// ValidRef reports whether git would take a full ref name, which starts with "refs/".
func ValidRef(ctx context.Context, repo *gitrepo.Repo, ref string) bool {
	return command(ctx, repo, "check-ref-format", ref).Run() == nil
}
