package verify

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/git-dibs/git-dibs/lease/internal/git/change"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/tether"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// homeOf returns the folder that has a repository's scratch checkout, results and logs.
// It is outside the repository, or builds would pick up the go.work or the node_modules
// of the folders above, and some test runners skip all that is under a .git.
func homeOf(repo *gitrepo.Repo) (memo.Folder, error) {
	cache, err := os.UserCacheDir()
	if chosen := repo.Getenv("XDG_CACHE_HOME"); filepath.IsAbs(chosen) {
		cache, err = chosen, nil
	}
	if err != nil {
		return "", fmt.Errorf("there is no folder for the scratch checkout: %w", err)
	}
	sum := sha256.Sum256([]byte(repo.CommonDir))
	return memo.Folder(filepath.Join(cache, "git-dibs", "verify", hex.EncodeToString(sum[:8]))), nil
}

// Destroy removes a repository's scratch checkout, results and logs.
func Destroy(repo *gitrepo.Repo) error {
	home, err := homeOf(repo)
	if err != nil {
		return nil //nolint:nilerr // then there is none
	}
	// Some builds leave folders that cannot be written, and so cannot be emptied.
	_ = filepath.WalkDir(string(home), func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(string(home))
}

// run runs the command once. The caller has locked the scratch checkout.
func (c *Checker) run(ctx context.Context, home memo.Folder, candidate Candidate, log memo.File) (passed, timedOut bool, _ error) {
	c.Progress("verifying " + candidate.What)
	dir, extraObjects := string(home.Named("checkout")), ""
	if c.objects != nil {
		extraObjects = c.objects.Dir()
	}
	home.Tidy()
	// The user's code is in there, so other users are kept out.
	if err := cmp.Or(os.Chmod(string(home), 0o700), change.CheckOut(ctx, c.Repo, dir, candidate.Commit, extraObjects), log.WriteBytes(nil)); err != nil {
		return false, false, cmp.Or(context.Cause(ctx), err)
	}
	out, err := os.OpenFile(string(log), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return false, false, err
	}
	defer out.Close()
	running, cancel := context.WithTimeout(ctx, cmp.Or(c.Timeout, math.MaxInt64))
	defer cancel()
	cmd := exec.CommandContext(running, "sh", "-c", c.Command)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, out, out
	cmd.Env = append(slices.DeleteFunc(c.Repo.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") }), "PWD="+dir)
	err = tether.Run(cmd)
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return false, false, context.Cause(ctx)
	case err != nil && running.Err() != nil:
		fmt.Fprintf(out, "git-dibs: stopped after %s (dibs.verifyTimeout)\n", c.Timeout)
		return false, true, nil
	case exited:
		return false, false, nil
	}
	return err == nil, false, err
}

// lastLines returns the end of a log.
func lastLines(name string) string {
	const mostLines, mostBytes = 10, 1500
	f, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer f.Close()
	_, _ = f.Seek(-mostBytes, io.SeekEnd) // a shorter log is read from its start
	end, _ := io.ReadAll(f)
	lines := strings.Split(strings.TrimSpace(ansi.Strip(strings.ToValidUTF8(string(end), ""))), "\n")
	return strings.ReplaceAll(strings.Join(lines[max(0, len(lines)-mostLines):], "\n"), "\r", "")
}
