package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func newLFSFixture(t *testing.T) *fixture {
	t.Helper()
	lfs := needProgram(t, "git-lfs")
	f := newFixture(t)
	f.must(os.Symlink(lfs, filepath.Join(filepath.Dir(f.executable), "git-lfs")))
	return f
}

// wantBothToRun also checks that neither runs twice.
func (f *fixture) wantBothToRun() {
	f.t.Helper()
	f.calls()
	var trace string
	for _, args := range [][]string{{"switch", "-qc", "side"}, {"commit", "-qm", "next", "--allow-empty"}, {"switch", "-q", "main"}, {"merge", "-q", "side"}} {
		cmd := f.Command(args...)
		cmd.Env = append(cmd.Env, "GIT_TRACE=1")
		out, err := cmd.CombinedOutput()
		f.must(err)
		trace += string(out)
	}
	f.Git("branch", "-d", "side")
	if got, want := f.calls(), "post-checkout pre-commit post-commit post-checkout post-merge"; got != want {
		f.t.Errorf("dibs ran for %q, want %q", got, want)
	}
	for name, want := range map[string]int{postCheckout: 2, postCommit: 1, postMerge: 1} {
		if got := strings.Count(trace, "run_command: git-lfs "+name); got != want {
			f.t.Errorf("Git LFS ran %d times for %s, want %d", got, name, want)
		}
	}
	f.wantHealthy(false)
}

func TestLFSBeforeDibs(t *testing.T) {
	f := newLFSFixture(t)
	f.Git("lfs", "install")
	restored := f.unchanged()
	f.setUp(Personal)
	f.Git("lfs", "install")
	f.wantBothToRun()
	f.removeAll()
	restored()
}

func TestLFSAfterDibs(t *testing.T) {
	for name, mend := range map[string]func(*fixture){
		"doctor": func(f *fixture) {
			f.wantIn(f.problems(false), "Git LFS could not install its hooks")
			f.wantHealthy(true)
		},
		"the next checkout": func(f *fixture) { f.Git("checkout", "-q", "main") },
		"by force": func(f *fixture) {
			f.Git("lfs", "install", "--force")
			f.must(f.installer().SetUpWorktree(f.t.Context())) // as when a session starts
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newLFSFixture(t)
			f.setUp(Personal)
			out, _ := f.Command("lfs", "install").CombinedOutput()
			f.wantIn(string(out), "run 'git dibs doctor --fix' and try again")
			mend(f)
			f.Git("lfs", "install")
			f.wantBothToRun()

			f.removeAll()
			left := f.read(".git/hooks/post-commit")
			f.Git("lfs", "install", "--force")
			if own := f.read(".git/hooks/post-commit"); left != own {
				t.Errorf("uninstalling left %q, and not %q", left, own)
			}
		})
	}
}

func TestLFSHooksThatTheFirstReleaseChangedAreMended(t *testing.T) {
	f := newLFSFixture(t)
	f.Git("lfs", "install")
	own := f.read(".git/hooks/post-commit")
	f.setUp(Personal)
	old := commentBlock(`(command -v git-dibs >/dev/null || exit 0; git-dibs hook post-commit "$@") || true` + "\n")
	f.script(".git/hooks/post-commit", strings.Replace(own, shebang, shebang+old.text(), 1))
	f.wantHealthy(true)
	f.Git("lfs", "install")
	f.wantBothToRun()
}
