// Package rig builds git-dibs for black-box tests, and runs it in scratch
// repositories.
package rig

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

// Root returns the module's root.
var Root = sync.OnceValue(func() string {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	panic("the tests must run inside the module")
})

var binDir string

// Main runs a package's tests, and then removes the binary that they built.
func Main(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "git-dibs-bin"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binDir)
	m.Run()
}

var build = sync.OnceValue(func() error {
	if built := os.Getenv("DIBS_TEST_BINARY"); built != "" { // for a system that has no Go
		data, err := os.ReadFile(built)
		return errors.Join(err, os.WriteFile(filepath.Join(binDir, program()), data, 0o777))
	}
	// Go caches a test's result by the files that the test itself looked at.
	err := filepath.WalkDir(Root(), func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() && strings.HasPrefix(d.Name(), ".") && path != Root() {
			return filepath.SkipDir
		}
		_, _ = os.Stat(path)
		return nil
	})
	// Packages are tested side by side, and would each compile the same code.
	turn := flock.New(filepath.Join(Root(), "LICENSE"), flock.SetFlag(os.O_RDONLY))
	if err := errors.Join(err, turn.Lock()); err != nil {
		return err
	}
	defer turn.Close()
	return Build(binDir)
})

// Build puts a static git-dibs in dir, built with any further flags. It is a
// copy, as an installed one is, of the one that go run keeps in its cache.
func Build(dir string, flags ...string) error {
	return Go(slices.Concat([]string{"run", "-exec", "cp"}, flags, []string{"./cmd/git-dibs", filepath.Join(dir, program())})...)
}

func program() string {
	if runtime.GOOS == "windows" {
		return "git-dibs.exe"
	}
	return "git-dibs"
}

// Go runs the go command at the module's root, with cgo off as in a release.
func Go(args ...string) error {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = Root(), append(os.Environ(), "CGO_ENABLED=0", "GOGC=400") // the compiler is quicker if it collects less
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go %s: %w\n%s", args[0], err, out)
	}
	return nil
}

// Check fails the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Binary returns the path of git-dibs. The package's TestMain must call Main.
func Binary(t testing.TB) string {
	t.Helper()
	if binDir == "" {
		t.Fatal("TestMain must call rig.Main")
	}
	if err := build(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(binDir, program())
}

// Data returns the path of a file of the shared test data, which is kept beside
// the checkout, or skips the test.
func Data(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(), "..", "shared", "data", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("../shared/data/%s is absent", name)
	}
	return path
}

// Long reports whether DIBS_TEST_LONG asks for the tests at full length.
func Long() bool { return os.Getenv("DIBS_TEST_LONG") != "" }

// Scale returns quick, or long if DIBS_TEST_LONG is set.
func Scale(quick, long int) int {
	if Long() {
		return long
	}
	return quick
}

// A Repo is a scratch checkout with git-dibs on its PATH.
type Repo struct {
	*gittest.Repo
	Bin string
	t   testing.TB
}

// New makes a repository with one commit. The arguments go to git init.
func New(t testing.TB, initArgs ...string) *Repo {
	t.Helper()
	r := Wrap(t, gittest.New(t, initArgs...))
	r.Commit("first")
	return r
}

// Wrap puts git-dibs on a checkout's PATH.
func Wrap(t testing.TB, repo *gittest.Repo) *Repo {
	t.Helper()
	r := &Repo{Repo: repo.At(repo.Dir), Bin: Binary(t), t: t}
	r.Env = nil
	for _, entry := range repo.Env {
		if path, ok := strings.CutPrefix(entry, "PATH="); ok && !strings.HasPrefix(path, binDir) {
			entry = "PATH=" + binDir + string(filepath.ListSeparator) + path
		}
		r.Env = append(r.Env, entry)
	}
	return r
}

// Worktree adds a linked worktree beside r, on a new branch of the same name.
func (r *Repo) Worktree(name string) *Repo { return Wrap(r.t, r.Repo.Worktree(name)) }

// At returns a Repo for another folder, such as a clone.
func (r *Repo) At(dir string) *Repo { return Wrap(r.t, r.Repo.At(dir)) }

// Dibs prepares git-dibs to run in the checkout.
func (r *Repo) Dibs(args ...string) *exec.Cmd {
	cmd := exec.Command(r.Bin, args...)
	cmd.Dir, cmd.Env = r.Dir, slices.Clip(r.Env)
	return cmd
}

// A Result is how a command ended. Code is -1 if it was killed or never started.
type Result struct {
	Code           int
	Stdout, Stderr string
}

func (r Result) String() string { return fmt.Sprintf("exit %d\n%s%s", r.Code, r.Stdout, r.Stderr) }

// Run runs a command to its end. It is safe in any goroutine.
func Run(cmd *exec.Cmd) Result {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return Result{Code: -1, Stderr: err.Error()}
	}
	return Result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// Want marks the test as failed unless a command exited with code, and printed says.
func Want(t testing.TB, result Result, code int, says string) {
	t.Helper()
	if result.Code != code || !strings.Contains(result.Stdout+result.Stderr, says) {
		t.Errorf("want exit %d and %q, got %.2000s", code, says, result)
	}
}

// Must runs git-dibs, fails the test unless it exits with code, and returns its output.
func (r *Repo) Must(code int, args ...string) string {
	r.t.Helper()
	result := Run(r.Dibs(args...))
	if result.Code != code {
		r.t.Fatalf("git dibs %s: want exit %d, got %s", strings.Join(args, " "), code, result)
	}
	return result.Stdout
}

// JSON runs git-dibs with --json, and decodes what it prints.
func JSON[T any](r *Repo, args ...string) (value T) {
	r.t.Helper()
	result := Run(r.Dibs(append(slices.Clip(args), "--json")...))
	if err := json.Unmarshal([]byte(result.Stdout), &value); err != nil {
		r.t.Fatalf("git dibs %s --json: %v: %s", strings.Join(args, " "), err, result)
	}
	return value
}

// Fsck fails the test if git finds anything to say about the repository.
func (r *Repo) Fsck() {
	r.t.Helper()
	if result := Run(r.Command("fsck", "--strict", "--no-dangling", "--no-progress")); result != (Result{}) {
		r.t.Errorf("git fsck: %s", result)
	}
}
