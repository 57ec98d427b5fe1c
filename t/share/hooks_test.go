package share

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// behindProxy makes a clone that reaches the remote through a proxy, and one
// that reaches it directly.
func behindProxy(t *testing.T) (p *proxy, c, other *rig.Repo) {
	p, c = aloneBehindProxy(t)
	remote := c.At("../remote.git")
	other = clone(remote, "other", remote.Dir)
	other.Must(0, "share", "origin")
	return p, c, other
}

func aloneBehindProxy(t *testing.T) (p *proxy, c *rig.Repo) {
	remote := newRemote(t)
	s := daemon(t, remote)
	p = newProxy(t, s.addr)
	c = clone(remote, "c", s.url(p.addr))
	c.Must(0, "share", "origin")
	return p, c
}

// A guard is a hook's board, at a time when the clone's copy has grown old.
type guard struct {
	warnings string
	syncs    int // those that it left to the background
}

func (g *guard) edit(t *testing.T, c *rig.Repo, file string) board.Verdict {
	b, err := board.Open(t.Context(), board.Options{
		Dir: c.Dir, Env: c.Env, Agent: "bob", Hook: true,
		Now:       func() time.Time { return time.Now().Add(10 * time.Second) },
		Warn:      func(err error) { g.warnings += err.Error() + "\n" },
		SyncLater: func(*board.Board) { g.syncs++ },
	})
	rig.Check(t, err)
	verdict, err := b.Edit(t.Context(), board.Write{Path: filepath.Join(c.Dir, file)})
	rig.Check(t, err)
	return verdict
}

func TestOnlyAFirstEditAsksTheRemote(t *testing.T) {
	t.Parallel()
	p, c, other := behindProxy(t)
	c.Must(0, "claim", "mine.go", "--agent", "bob")
	other.Must(0, "claim", "src", "--agent", "alice")

	var g guard
	before := p.connections.Load()
	if g.edit(t, c, "mine.go").Blocked || p.connections.Load() != before {
		t.Error("an edit of a held file was blocked, or used the network")
	}
	// On a machine too busy to fetch in time, the hook must say so.
	if !g.edit(t, c, "src/a.go").Blocked && !strings.Contains(g.warnings, "in time") {
		t.Errorf("a first edit missed another machine's claim: %s", g.warnings)
	}
}

func TestOnlyOneHookWaitsForASilentRemote(t *testing.T) {
	t.Parallel()
	p, c, other := behindProxy(t)
	other.Must(0, "claim", "src", "--agent", "alice")
	c.Must(0, "sync")
	p.set(fault{hang: true})

	var g guard
	before := p.connections.Load()
	if g.edit(t, c, "new.go").Blocked || !strings.Contains(g.warnings, " old: cannot reach") || g.syncs != 1 {
		t.Errorf("want an edit that passes, the copy's age, and one sync in the background; got %+v", g)
	}
	if !g.edit(t, c, "src/a.go").Blocked || g.edit(t, c, "other.go").Blocked {
		t.Error("the old copy was not enforced")
	}
	if n := p.connections.Load() - before; n > 1 {
		t.Errorf("three hooks made %d connections", n)
	}
}

func TestHooksDoNotQueueBehindAHangingSync(t *testing.T) {
	t.Parallel()
	p, c := aloneBehindProxy(t)
	p.set(fault{hang: true})
	before, sync := p.connections.Load(), c.Dibs("sync")
	rig.Check(t, sync.Start())
	rig.Eventually(t, "the sync connects", func() bool { return p.connections.Load() > before })

	var first, second guard
	first.edit(t, c, "one.go")
	second.edit(t, c, "two.go")
	if first.syncs != 1 || second.syncs != 0 || !strings.Contains(second.warnings, "cannot reach") {
		t.Errorf("only the first hook should have waited: %+v, %+v", first, second)
	}
	rig.Check(t, sync.Process.Kill())
	_ = sync.Wait()
}

func TestHooksNeverAskForCredentials(t *testing.T) {
	t.Parallel()
	_, c, _ := pair(t)
	asked, askpass := filepath.Join(t.TempDir(), "asked"), filepath.Join(t.TempDir(), "askpass")
	rig.Check(t, os.WriteFile(askpass, []byte("#!/bin/sh\ntouch '"+asked+"'\necho secret\n"), 0o777))
	c.Git("config", "core.askPass", askpass)
	c.Git("remote", "set-url", "origin", lockedServer(t))

	var g guard
	if g.edit(t, c, "new.go").Blocked || g.warnings == "" {
		t.Errorf("want an edit that passes with a warning, got %+v", g)
	}
	if _, err := os.Stat(asked); err == nil {
		t.Error("the hook asked for credentials")
	}
	rig.Run(c.Command("fetch"))
	if _, err := os.Stat(asked); err != nil {
		t.Error("a plain fetch does not ask either, so this test shows nothing")
	}
}

func TestANoteReachesAnAgentThatOnlyEdits(t *testing.T) {
	t.Parallel()
	_, a, b := pair(t)
	a.Must(0, "note", "mind the schema")
	rig.Check(t, os.RemoveAll(filepath.Join(b.Dir, ".git", "dibs", "when"))) // its copy is of unknown age
	rig.Eventually(t, "the note is delivered", func() bool {
		return strings.Contains(hook(b, "PostToolUse", "src/a.go").Stdout, "mind the schema")
	})
	b.Must(0, "sync") // which waits for the one in the background
}
