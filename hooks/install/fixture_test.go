package install

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

// TestMain lets the test binary stand in for git-dibs: a native Go program that
// logs its calls, prints its input if ECHO is set, and ends as the variable VERDICT says.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) != program {
		os.Exit(m.Run())
	}
	if log, err := os.OpenFile(filepath.Join(os.Getenv("HOME"), "calls"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(log, os.Args[2])
	}
	if os.Args[2] == postCheckout {
		repo, err := gitrepo.Find(".", os.Environ())
		if err != nil {
			panic(err)
		}
		in, err := New(repo, "")
		if err == nil {
			err = in.SetUpWorktree(context.Background())
		}
		if err != nil {
			panic(err)
		}
	}
	if os.Getenv("ECHO") != "" {
		_, _ = io.Copy(os.Stdout, os.Stdin)
	}
	if os.Getenv("VERDICT") == "crash" {
		panic("as asked")
	}
	code, _ := strconv.Atoi(os.Getenv("VERDICT"))
	os.Exit(code)
}

// shortPath is what a graphical client has.
const shortPath = "PATH=/usr/bin:/bin"

// needProgram skips the test without the program, unless .ci/setup has installed them all.
func needProgram(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("DIBS_TEST_SETUP") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("needs " + name + ": see .ci/setup")
	}
	return path
}

// A fixture is a repository with one commit, and the stand-in on its PATH.
type fixture struct {
	*gittest.Repo
	t          *testing.T
	executable string
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs symlinks and a POSIX shell")
	}
	t.Parallel()
	f := &fixture{Repo: gittest.New(t), t: t, executable: filepath.Join(t.TempDir(), program)}
	self, err := os.Executable()
	f.must(err)
	f.must(os.Symlink(self, f.executable))
	// Only git and the system's tools: no client or git-dibs of the person who runs the test.
	git, err := exec.LookPath("git")
	f.must(err)
	f.must(os.Symlink(git, filepath.Join(filepath.Dir(f.executable), "git")))
	f.Env = append(f.Env, "PATH="+filepath.Dir(f.executable)+":/usr/bin:/bin", "GORACE=atexit_sleep_ms=0")
	f.Write("a.txt", "one\n")
	f.Commit("first")
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// installer is fresh each time, as it is for each command.
func (f *fixture) installer() *Installer {
	f.t.Helper()
	repo, err := gitrepo.Find(f.Dir, f.Env)
	f.must(err)
	in, err := New(repo, f.executable)
	f.must(err)
	return in
}

func (f *fixture) install(scope Scope, targets ...string) Report {
	f.t.Helper()
	in := f.installer()
	f.must(in.Install(f.t.Context(), scope, targets...))
	return in.Report()
}

// setUp does what 'init --all' does.
func (f *fixture) setUp(scope Scope) Report {
	f.t.Helper()
	in := f.installer()
	f.must(in.Install(f.t.Context(), scope, Targets()...))
	f.must(in.RegisterServer(f.t.Context(), Targets()...))
	if scope == Team {
		f.must(in.AddAgentsBlock())
	}
	return in.Report()
}

func (f *fixture) removeAll() {
	f.t.Helper()
	f.must(f.installer().RemoveAll(f.t.Context()))
}

func (f *fixture) path(rel string) string { return filepath.Join(f.Dir, rel) }

func (f *fixture) read(rel string) string {
	content, _ := os.ReadFile(f.path(rel))
	return string(content)
}

func (f *fixture) script(rel, content string) {
	f.t.Helper()
	f.Write(rel, content)
	f.must(os.Chmod(f.path(rel), 0o755))
}

// commit reports whether an empty commit passes, and what it prints.
func (f *fixture) commit(env ...string) (bool, string) {
	cmd := f.Command("commit", "--quiet", "--allow-empty", "-m", "next")
	cmd.Env = slices.Concat(f.Env, env)
	out, err := cmd.CombinedOutput()
	return err == nil, string(out)
}

// calls returns the hooks that have run since it was last called.
func (f *fixture) calls() string {
	log := filepath.Join(f.installer().home(), "calls")
	content, _ := os.ReadFile(log)
	os.Remove(log)
	return strings.Join(strings.Fields(string(content)), " ")
}

// unchanged returns a check that every file, folder, link and mode under the
// roots is as it is now, git's history aside.
func (f *fixture) unchanged(roots ...string) func() {
	snapshot := func() map[string]string {
		files := map[string]string{}
		for _, root := range append(roots, f.Dir) {
			f.must(filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
				if err != nil || slices.Contains([]string{"index", "COMMIT_EDITMSG", "ORIG_HEAD", "packed-refs"}, d.Name()) {
					return err
				}
				if slices.Contains([]string{"objects", "logs", "refs", "worktrees"}, d.Name()) {
					return fs.SkipDir
				}
				info, err := d.Info()
				if err != nil {
					return err
				}
				content, _ := os.ReadFile(path)
				target, _ := os.Readlink(path)
				files[path] = fmt.Sprintf("%v %s %q", info.Mode(), target, content)
				return nil
			}))
		}
		return files
	}
	before := snapshot()
	return func() {
		f.t.Helper()
		after := snapshot()
		all := maps.Clone(before)
		maps.Copy(all, after)
		for path := range all {
			if before[path] != after[path] {
				f.t.Errorf("%s\n was: %s\n now: %s", path, before[path], after[path])
			}
		}
	}
}

func (f *fixture) wantIn(text, want string) {
	f.t.Helper()
	if !strings.Contains(text, want) {
		f.t.Errorf("want %q in:\n%s", want, text)
	}
}

func (f *fixture) wantClean(checkouts ...*gittest.Repo) {
	f.t.Helper()
	for _, r := range append(checkouts, f.Repo) {
		if status := r.Git("status", "--porcelain"); status != "" {
			f.t.Errorf("git status in %s:\n%s", r.Dir, status)
		}
	}
}

// problems runs the doctor, after its repairs if fix is set.
func (f *fixture) problems(fix bool) string {
	f.t.Helper()
	findings, err := f.installer().Diagnose(f.t.Context())
	f.must(err)
	var problems []string
	for _, finding := range findings {
		if fix && finding.Fix != nil {
			f.must(finding.Fix(f.t.Context()))
		}
		problems = append(problems, finding.Problem)
	}
	if fix {
		return f.problems(false)
	}
	return strings.Join(problems, "\n")
}

func (f *fixture) wantHealthy(fix bool) {
	f.t.Helper()
	if problems := f.problems(fix); problems != "" {
		f.t.Errorf("the doctor finds:\n%s", problems)
	}
}
