// Package gittest makes scratch git repositories for tests, out of reach of
// the configuration and environment of whoever runs them.
package gittest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// Repo is one checkout of a scratch repository. Its methods fail the test on
// any error.
type Repo struct {
	Dir string   // absolute, with symlinks resolved
	Env []string // the whole environment for programs that run in it

	t testing.TB
}

// New makes a repository on branch main, with no commit yet. The arguments go
// to git init.
//
// With --ref-format=reftable it uses the git in the folder that
// DIBS_TEST_NEW_GIT names, or else the one in PATH, and skips the test if that
// is too old. The PATH in Env leads to the git that was chosen.
func New(t testing.TB, initArgs ...string) *Repo {
	t.Helper()
	r := &Repo{Dir: filepath.Join(tempDir(t), "repo"), Env: Env(t), t: t}
	if err := os.Mkdir(r.Dir, 0o777); err != nil {
		t.Fatal(err)
	}
	if slices.Contains(initArgs, "--ref-format=reftable") {
		r.needReftable()
	}
	r.Git(append([]string{"init", "--quiet", "--initial-branch=main"}, initArgs...)...)
	return r
}

// Env returns a clean environment with an empty HOME of its own and an
// identity to commit under.
func Env(t testing.TB) []string {
	t.Helper()
	home := tempDir(t)
	env := []string{
		"HOME=" + home,
		"LC_ALL=C",
		"DIBS_HOOK_TIMEOUT=1m", // so that a busy machine changes no result
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_TERMINAL_PROMPT=0",
		"GIT_AUTHOR_NAME=test",
		"GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test",
		"GIT_COMMITTER_EMAIL=test@example.com",
	}
	if runtime.GOOS == "windows" {
		env = append(env, "USERPROFILE="+home, "LOCALAPPDATA="+home)
	}
	for _, key := range []string{"PATH", "PATHEXT", "SYSTEMROOT", "TMPDIR", "TEMP"} {
		if value, ok := os.LookupEnv(key); ok {
			env = append(env, key+"="+value)
		}
	}
	return slices.Clip(env)
}

// At returns a Repo for another folder, such as a clone or a submodule, with
// the same environment. A relative dir starts at r.Dir.
func (r *Repo) At(dir string) *Repo {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(r.Dir, dir)
	}
	return &Repo{Dir: dir, Env: slices.Clip(slices.Clone(r.Env)), t: r.t}
}

// Command prepares git to run in the checkout, for a test that expects it to
// fail or runs it from another goroutine.
func (r *Repo) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(r.program(), args...)
	cmd.Dir, cmd.Env = r.Dir, slices.Clone(r.Env)
	return cmd
}

// Git runs git in the checkout and returns its trimmed standard output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	var stderr strings.Builder
	cmd := r.Command(args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// Write writes a file at a slash-separated path, making folders as needed.
func (r *Repo) Write(path, content string) {
	r.t.Helper()
	path = filepath.Join(r.Dir, filepath.FromSlash(path))
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		r.t.Fatal(err)
	}
}

// Commit commits everything in the checkout, even if that is nothing.
func (r *Repo) Commit(msg string) {
	r.t.Helper()
	r.Git("add", "-A")
	r.Git("commit", "--quiet", "--allow-empty", "-m", msg)
}

// Worktree adds a linked worktree in a sibling folder, on a new branch. Both
// have the given name. The repository needs a commit first.
func (r *Repo) Worktree(name string) *Repo {
	r.t.Helper()
	linked := r.At(filepath.Join("..", name))
	r.Git("worktree", "add", "--quiet", "-b", name, linked.Dir)
	return linked
}

// program finds git in the PATH of r.Env, which os/exec would not consult.
func (r *Repo) program() string {
	var path string
	for _, entry := range r.Env {
		if value, ok := strings.CutPrefix(entry, "PATH="); ok {
			path = value
		}
	}
	for _, dir := range filepath.SplitList(path) {
		if git, err := exec.LookPath(filepath.Join(dir, "git")); err == nil {
			return git
		}
	}
	return "git"
}

func (r *Repo) needReftable() {
	r.t.Helper()
	if dir := os.Getenv("DIBS_TEST_NEW_GIT"); dir != "" {
		i := slices.IndexFunc(r.Env, func(entry string) bool { return strings.HasPrefix(entry, "PATH=") })
		r.Env[i] = "PATH=" + dir + string(filepath.ListSeparator) + os.Getenv("PATH")
	}
	version := r.Git("version")
	var major, minor int
	if _, err := fmt.Sscanf(version, "git version %d.%d", &major, &minor); err != nil || major == 2 && minor < 45 {
		r.t.Skipf("reftable needs git 2.45, and this is %s: set DIBS_TEST_NEW_GIT to a folder with a newer one", version)
	}
	// A git this new leaves its maintenance running after a commit, where it would race the test.
	r.Git("config", "--global", "maintenance.auto", "false")
}

func tempDir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
