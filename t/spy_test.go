package t

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// spyOnGit is this test binary when it is run under the name git. It logs whether
// the writers' lock is held, and then runs the real git.
func spyOnGit() int {
	lock := flock.New(os.Getenv("SPY_LOCK"), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Close()
	log, _ := os.OpenFile(os.Getenv("SPY_LOG"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	fmt.Fprintf(log, "locked=%t %q\n", err == nil && !free, os.Args[1:])
	cmd := exec.Command(os.Getenv("SPY_GIT"), os.Args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	_ = cmd.Run()
	return cmd.ProcessState.ExitCode()
}

// A spy runs dibs with spyOnGit in place of git.
type spy struct {
	t   *testing.T
	log string
	env []string
}

func newSpy(t *testing.T, repo *rig.Repo) spy {
	dir := t.TempDir()
	self, err := os.Executable()
	rig.Check(t, err)
	realGit, err := exec.LookPath("git")
	rig.Check(t, err)
	rig.Check(t, os.Symlink(self, filepath.Join(dir, "git")))
	log := filepath.Join(dir, "log")
	return spy{t, log, []string{
		"PATH=" + dir + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"SPY_GIT=" + realGit, "SPY_LOG=" + log, "SPY_LOCK=" + filepath.Join(repo.Dir, ".git", "dibs", "write.lock"),
	}}
}

func (s spy) dibs(in *rig.Repo, code int, stdin string, args ...string) {
	s.t.Helper()
	cmd := in.Dibs(args...)
	cmd.Stdin, cmd.Env = strings.NewReader(stdin), append(cmd.Env, s.env...)
	rig.Want(s.t, rig.Run(cmd), code, "")
}

// calls returns a line for each run of git since it was last called.
func (s spy) calls() []string {
	data, _ := os.ReadFile(s.log)
	rig.Check(s.t, os.RemoveAll(s.log))
	return slices.Collect(strings.Lines(string(data)))
}
