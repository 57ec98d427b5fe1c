package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// AsCheckedOut returns a version of a file as a checkout would write it, with its line endings.
func AsCheckedOut(ctx context.Context, repo *gitrepo.Repo, path string, v Version) ([]byte, error) {
	if !v.Exists() {
		return nil, nil
	}
	cmd := command(ctx, repo, "cat-file", "--filters", "--path="+path, v.ID)
	cmd.Dir = repo.Root
	return gitrepo.Output(cmd)
}

// MergeTexts returns now with the changes that lead from base to saved. Where both have
// changed the same lines, it has both between conflict markers.
func MergeTexts(ctx context.Context, repo *gitrepo.Repo, now, base, saved []byte) (merged []byte, conflicts bool, _ error) {
	dir, err := os.MkdirTemp("", "git-dibs-")
	if err != nil {
		return nil, false, err
	}
	defer os.RemoveAll(dir)
	files := []string{filepath.Join(dir, "now"), filepath.Join(dir, "base"), filepath.Join(dir, "saved")}
	for i, text := range [][]byte{now, base, saved} {
		if err := os.WriteFile(files[i], text, 0o600); err != nil {
			return nil, false, err
		}
	}
	_, err = output(command(ctx, repo, append([]string{"merge-file", "-L", "now", "-L", "base", "-L", "saved"}, files...)...))
	// It exits with the number of conflicts, up to 127.
	exit, failed := errors.AsType[*exec.ExitError](err)
	if conflicts = failed && 0 < exit.ExitCode() && exit.ExitCode() < 128; err != nil && !conflicts {
		return nil, false, err
	}
	merged, err = os.ReadFile(files[0])
	return merged, conflicts, err
}
