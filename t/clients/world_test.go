//go:build linux

package clients

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// A world is one person's machine: a repository, an empty home folder, and a
// PATH with git-dibs and one client.
type world struct {
	t      *testing.T
	client client
	repo   *gittest.Repo
	home   *gittest.Repo // no repository, but written to in the same way
	bin    string
}

func forEachClient(t *testing.T, test func(t *testing.T, w *world)) {
	t.Parallel()
	for _, c := range []client{claude(), codex(), gemini(), copilot(), opencode(), opencode2(), qwen(), pi()} {
		t.Run(c.name, func(t *testing.T) { test(t, newWorld(t, c)) })
	}
}

func newWorld(t *testing.T, c client) *world {
	t.Helper()
	installed := os.Getenv(clientsVariable)
	if installed == "" {
		t.Skip("needs the real clients: run .ci/clients, or set " + clientsVariable)
	}
	c.command = cmp.Or(c.command, c.name)
	w := &world{t: t, client: c, repo: gittest.New(t), bin: t.TempDir()}
	w.home = w.repo.At(t.TempDir())

	programs, _ := filepath.Glob(filepath.Join(installed, "node_modules", c.program))
	if len(programs) == 0 {
		t.Fatalf("%s is not installed in %s", c.name, installed)
	}
	rig.Check(w.t, os.Symlink(programs[0], filepath.Join(w.bin, c.command)))
	rig.Check(w.t, os.Symlink(os.Getenv(binaryVariable), filepath.Join(w.bin, "git-dibs")))
	for _, name := range []string{"git", "node"} {
		path, err := exec.LookPath(name)
		rig.Check(w.t, err)
		rig.Check(w.t, os.Symlink(path, filepath.Join(w.bin, name)))
	}
	path := "PATH=" + w.bin + ":/usr/bin:/bin"
	w.repo.Env = []string{path, "HOME=" + w.home.Dir, "TMPDIR=" + t.TempDir(), "SHELL=/bin/bash", "GIT_CONFIG_NOSYSTEM=1", "DIBS_HOOK_TIMEOUT=1m"}
	// The clients that run in Node start faster if they share what it has compiled.
	w.repo.Env = append(w.repo.Env, "NODE_COMPILE_CACHE="+os.Getenv(binaryVariable)+".node")
	// Gemini CLI hides the global git config from its shell.
	w.repo.Git("config", "user.name", "Test")
	w.repo.Git("config", "user.email", "test@example.com")
	w.home.Write(".bash_profile", path+"\n") // a login shell starts from the system's PATH

	for _, file := range []string{"held.txt", "free.txt", "claimed.txt"} {
		w.repo.Write(file, "one\n")
	}
	w.repo.Commit("first")
	return w
}

func (w *world) command(dir, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(w.bin, name), args...)
	cmd.Dir, cmd.Env = dir, append(slices.Clone(w.repo.Env), "PWD="+dir)
	return cmd
}

// dibs runs a command in the main checkout, which must succeed.
func (w *world) dibs(args ...string) string {
	w.t.Helper()
	return w.repo.Git(append([]string{"dibs"}, args...)...)
}

func (w *world) wantFile(checkout *gittest.Repo, file, want string) {
	w.t.Helper()
	got, err := os.ReadFile(filepath.Join(checkout.Dir, file))
	if err != nil || string(got) != want+"\n" {
		w.t.Fatalf("%s holds %q, want %q (%v)", file, got, want, err)
	}
}

func (w *world) wantIn(text string, wants ...string) {
	w.t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			w.t.Errorf("want %q in: %s", want, text)
		}
	}
}

// wantCommitted checks that the last commit is of file. What the model was told
// explains a failure.
func (w *world) wantCommitted(told, file string) {
	w.t.Helper()
	if got := w.repo.Git("show", "--name-only", "--format=", "HEAD"); got != file {
		w.t.Errorf("the last commit has %q, want %s: %s", got, file, told)
	}
}

// holder names the agent whose claim covers file.
func (w *world) holder(file string) string {
	w.t.Helper()
	var leases []struct {
		Agent    string
		Patterns []string
	}
	rig.Check(w.t, json.Unmarshal([]byte(w.dibs("list", "--json")), &leases))
	for _, l := range leases {
		if slices.Contains(l.Patterns, file) {
			return l.Agent
		}
	}
	w.t.Fatalf("no one holds %s: %v", file, leases)
	return ""
}
