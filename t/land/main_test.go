//go:build unix

package land

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// A lander is git dibs land, running in a process group of its own.
type lander struct {
	cmd    *exec.Cmd
	done   chan struct{}
	result rig.Result // once it is done
}

func startLander(w *rig.Repo, args ...string) (*lander, error) {
	l := &lander{cmd: w.Dibs(append([]string{"land", "--json"}, args...)...), done: make(chan struct{})}
	var stdout, stderr strings.Builder
	l.cmd.Stdout, l.cmd.Stderr, l.cmd.SysProcAttr = &stdout, &stderr, &syscall.SysProcAttr{Setpgid: true}
	if err := l.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		defer close(l.done)
		_ = l.cmd.Wait() // the exit code says it all
		l.result = rig.Result{Code: l.cmd.ProcessState.ExitCode(), Stdout: stdout.String(), Stderr: stderr.String()}
	}()
	return l, nil
}

func (l *lander) ended() bool {
	select {
	case <-l.done:
		return true
	default:
		return false
	}
}

// kill ends the lander, or its whole process group, unless it has ended.
func (l *lander) kill(group bool) {
	if group && !l.ended() {
		_ = syscall.Kill(-l.cmd.Process.Pid, syscall.SIGKILL)
	}
	_ = l.cmd.Process.Kill()
	<-l.done
}

// landing is what a lander that has ended has printed.
func (l *lander) landing() (landing board.Landing) {
	_ = json.Unmarshal([]byte(l.result.Stdout), &landing) // callers find it empty
	return landing
}

// queued reports whether a branch has a place in the queue.
func queued(trunk *rig.Repo, branch string) bool {
	tickets, _ := filepath.Glob(filepath.Join(trunk.Dir, ".git", "dibs", "landing", "*"))
	return slices.ContainsFunc(tickets, func(name string) bool {
		data, _ := os.ReadFile(name)
		return filepath.Ext(name) == "" && bytes.Contains(data, []byte(`"`+branch+`"`))
	})
}

// lines returns those of a file that may not exist yet.
func lines(name string) []string {
	data, _ := os.ReadFile(name)
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
}

// landings returns the commits that land has moved trunk to, oldest first.
func landings(trunk *rig.Repo) (commits []string) {
	for line := range strings.Lines(trunk.Git("reflog", "--format=%H %gs", "main")) {
		if commit, action, _ := strings.Cut(line, " "); strings.HasPrefix(action, "dibs land") {
			commits = append(commits, commit)
		}
	}
	slices.Reverse(commits)
	return commits
}

func wantClean(t *testing.T, trunk *rig.Repo) {
	t.Helper()
	if status := trunk.Git("status", "--porcelain"); status != "" {
		t.Errorf("trunk's checkout is not clean:\n%s", status)
	}
}
