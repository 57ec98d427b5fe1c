package watch

import (
	"bufio"
	"os"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestPageOutlivesItsFolder(t *testing.T) {
	need(t, "chromium")
	r := fleet(t)
	brief := r.Worktree("brief")
	b := openBrowser(t, serve(t, brief))
	b.shows("#conflicts", "docs/guide.md")

	r.Git("worktree", "remove", brief.Dir)
	r.Must(0, "claim", "later.go")
	r.At("../bob").Write("docs/guide.md", "one\n")
	b.shows("#claims", "later.go")
	b.shows("#conflicts", "merge cleanly")
	b.shows("#problems", "^$")

	rig.Check(t, os.Rename(r.Dir, r.Dir+".moved"))
	b.shows("#link", "^out of date$")
	b.shows("#problems", `out of date: the repository is no longer at .*last read \d+s ago`)
	b.shows("#conflicts", `No conflicts in what was checked.* forecast is \d+s old`)
}

func TestTUIOutlivesItsFolder(t *testing.T) {
	need(t, "tmux")
	t.Parallel()
	r := rig.New(t)
	brief := r.Worktree("brief")
	term := openTerminal(t, brief)
	term.shows("No one has called dibs yet")

	r.Git("worktree", "remove", brief.Dir)
	r.Must(0, "claim", "later.go", "--agent", "alice")
	term.shows(`alice +later.go`, `!out of date`)
	term.press("n")
	term.enter("still here")
	term.press("Enter")
	term.shows("sent to everyone")
	if notes := rig.JSON[board.Inbox](r, "notes", "--agent", "alice").Unread; len(notes) != 1 {
		t.Errorf("alice's notes are %v", notes)
	}
}

func TestFollowOutlivesItsFolder(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	brief := r.Worktree("brief")
	cmd := brief.Dibs("log", "--follow")
	out, err := cmd.StdoutPipe()
	rig.Check(t, err)
	background(t, cmd)
	lines := bufio.NewScanner(out)
	claim := func(path string) {
		t.Helper()
		r.Must(0, "claim", path)
		if !lines.Scan() || !strings.Contains(lines.Text(), path) {
			t.Fatalf("want the claim of %s, got %q", path, lines.Text())
		}
	}
	claim("before.go")
	r.Git("worktree", "remove", brief.Dir)
	claim("after.go")
}
