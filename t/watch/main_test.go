package watch

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// markup must show as text wherever an agent's words do.
const markup = "<img src=x onerror=alert(1)>"

// need returns the path of a program that a view is driven in, or skips the test.
func need(t *testing.T, program string) string {
	t.Helper()
	if os.Getenv("DIBS_TEST_VIEWS") == "" {
		t.Skipf("it drives %s, and is slow: run .ci/watch", program)
	}
	path, err := exec.LookPath(program)
	if err != nil {
		t.Skipf("%s is not installed: run .ci/watch", program)
	}
	return path
}

// eventually repeats look until it is content, or fails with what it last saw.
func eventually(t *testing.T, want string, look func() (saw string, ok bool)) (saw string) {
	t.Helper()
	if !rig.Within(time.Minute, func() (ok bool) { saw, ok = look(); return ok }) {
		t.Fatalf("want %s, but the last seen was:\n%s", want, saw)
	}
	return saw
}

// background runs a command until the test ends.
func background(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	rig.Check(t, cmd.Start())
	t.Cleanup(func() {
		if cmd.Process.Signal(os.Interrupt) != nil {
			_ = cmd.Process.Kill()
		}
		_ = cmd.Wait()
	})
}

// crowd makes n leases, of pkg0/file0.go and so on, among ten agents.
func crowd(t *testing.T, r *rig.Repo, n int) {
	t.Helper()
	for i := range n {
		b, err := board.Open(t.Context(), board.Options{Dir: r.Dir, Env: r.Env, Agent: fmt.Sprint("agent-", i%10)})
		rig.Check(t, err)
		_, err = b.Claim(t.Context(), board.ClaimRequest{Patterns: []string{fmt.Sprintf("pkg%d/file%d.go", i%10, i)}})
		rig.Check(t, err)
	}
}

// fleet makes a repository in which alice holds src, bob waits for a file in
// it, carol was denied one, and alice's and bob's worktrees would conflict.
func fleet(t *testing.T) *rig.Repo {
	t.Helper()
	r := rig.New(t)
	r.Write("src/a.go", "one\n")
	r.Write("docs/guide.md", "one\n")
	r.Commit("files")
	alice, bob := r.Worktree("alice"), r.Worktree("bob")
	alice.Git("branch", "-m", "fix-login")
	alice.Write("docs/guide.md", "alice\n")
	bob.Write("docs/guide.md", "bob\n")
	alice.Must(0, "claim", "src", "-m", "refactor auth")
	alice.Must(0, "note", "tests are red on main")
	r.Must(2, "claim", "src/a.go", "--agent", "carol")
	background(t, bob.Dibs("claim", "src/a.go", "--wait"))
	return r
}
