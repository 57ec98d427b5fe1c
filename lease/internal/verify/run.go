package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/git/change"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/tether"
)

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
