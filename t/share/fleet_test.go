package share

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

const sharedRef = "refs/dibs/shared"

// newRemote makes a bare repository, named remote.git, with one commit on main.
func newRemote(t testing.TB) *rig.Repo {
	seed := rig.New(t)
	seed.Write("src/a.go", "package a\n")
	seed.Commit("sources")
	remote := seed.At("../remote.git")
	seed.Git("clone", "--quiet", "--bare", ".", remote.Dir)
	remote.Git("config", "http.receivePack", "true")
	remote.Git("config", "gc.autoDetach", "false")
	return remote
}

// clone makes a clone beside the remote, which reaches it at url.
func clone(remote *rig.Repo, name, url string) *rig.Repo {
	c := remote.At("../" + name)
	remote.Git("clone", "--quiet", ".", c.Dir)
	c.Git("remote", "set-url", "origin", url)
	return c
}

// pair makes two clones that share through a remote on the file system.
func pair(t testing.TB) (remote, a, b *rig.Repo) {
	remote = newRemote(t)
	a, b = clone(remote, "a", remote.Dir), clone(remote, "b", remote.Dir)
	a.Must(0, "share", "origin")
	b.Must(0, "share", "origin")
	return remote, a, b
}

// open opens a clone's board, with a clock that is ahead by *skew.
func open(t *testing.T, c *rig.Repo, agent string, skew *time.Duration) *board.Board {
	b, err := board.Open(t.Context(), board.Options{
		Dir: c.Dir, Env: c.Env, Agent: agent,
		Now:  func() time.Time { return time.Now().Add(*skew) },
		Warn: func(err error) { t.Errorf("warning: %v", err) },
	})
	rig.Check(t, err)
	return b
}

// hook sends what Claude Code does before a tool, or at another event.
func hook(c *rig.Repo, event, file string) rig.Result {
	cmd := c.Dibs("hook", "claude")
	cmd.Stdin = strings.NewReader(fmt.Sprintf(
		`{"session_id":"secret-session","cwd":%q,"hook_event_name":%q,"tool_name":"Edit","tool_input":{"file_path":%q}}`,
		c.Dir, event, filepath.Join(c.Dir, file)))
	return rig.Run(cmd)
}
