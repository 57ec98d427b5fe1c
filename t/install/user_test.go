package install

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// version is the one that .ci/install builds.
const version = "0.0.1-test"

// A user has a repository and an empty home, and no git-dibs yet.
type user struct {
	*gittest.Repo
	t      *testing.T
	dist   string // the release
	home   string
	prefix string // ~/.local, whose bin is on PATH
}

func newUser(t *testing.T) *user {
	t.Helper()
	dist := os.Getenv("DIBS_TEST_DIST")
	if dist == "" {
		t.Skip("needs a built release, and more programs than Go and git: run .ci/install")
	}
	t.Parallel()
	// The space is for every script that has to quote it.
	home := filepath.Join(t.TempDir(), "my home")
	u := &user{Repo: gittest.New(t), t: t, dist: dist, home: home, prefix: filepath.Join(home, ".local")}
	rig.Check(t, os.MkdirAll(filepath.Join(u.prefix, "bin"), 0o777))
	u.Env = append(u.Env, "HOME="+home, "LC_ALL=C.UTF-8", "DIST="+dist, "PATH="+u.prefix+"/bin:"+os.Getenv("PATH"))
	u.Write("src/main.go", "package main\n")
	u.Commit("first")
	return u
}

// shell prepares a command line to run in the repository.
func (u *user) shell(line string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.t.Context(), "sh", append([]string{"-c", line, "sh"}, args...)...)
	cmd.Dir, cmd.Env = u.Dir, u.Env
	return cmd
}

// run runs a command line that must succeed, and returns what it printed.
func (u *user) run(line string, args ...string) string {
	u.t.Helper()
	result := rig.Run(u.shell(line, args...))
	if result.Code != 0 {
		u.t.Fatalf("%s: %s", line, result)
	}
	return result.Stdout
}

// expect runs a command line, and wants an exit code and some text in its output.
func (u *user) expect(line string, code int, text string) {
	u.t.Helper()
	if result := rig.Run(u.shell(line)); result.Code != code || !strings.Contains(result.Stdout+result.Stderr, text) {
		u.t.Fatalf("%s: want exit %d and %q, got %s", line, code, text, result)
	}
}

func archiveName() string {
	return fmt.Sprintf("git-dibs_%s_%s_%s.tar.gz", version, runtime.GOOS, runtime.GOARCH)
}

// unpack installs the archive as docs/install.md says to.
func (u *user) unpack() {
	u.t.Helper()
	u.run(`tar -xzf "$DIST/$1" --strip-components=1 -C ~/.local`, archiveName())
}

// claimsAndIsDenied is what must work however git-dibs was installed.
func (u *user) claimsAndIsDenied(wantVersion string) {
	u.t.Helper()
	u.expect("command -v git-dibs", 0, u.prefix)
	u.expect("git dibs version", 0, "git-dibs "+wantVersion+"\n")
	u.expect("git dibs claim --agent alice src", 0, "granted: src/**")
	u.expect("git dibs claim --agent bob src/main.go", 2, "held by alice")
}

// copySource makes a repository of the checkout as it is now, committed or not.
func copySource(t *testing.T) *gittest.Repo {
	t.Helper()
	r := gittest.New(t)
	r.Git("--work-tree="+rig.Root(), "add", "-A")
	r.Git("commit", "-qm", "source")
	r.Git("reset", "-q", "--hard")
	return r
}
