package watch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// unchecked makes a repository in which alice's work would conflict with that of
// bob, who is paused, and of carol, who is dormant. Dave is as old, but has no work.
func unchecked(t *testing.T) *rig.Repo {
	t.Helper()
	r := rig.New(t)
	r.Must(0, "claim", "other.go")
	for _, name := range []string{"alice", "bob", "carol"} {
		r.Worktree(name).Write("a.go", name+"\n")
	}
	r.Worktree("dave")
	r.At("../bob").Must(0, "pause")
	old := time.Now().AddDate(0, -1, 0)
	for _, file := range []string{"../carol/a.go", ".git/worktrees/carol/index", ".git/worktrees/dave/index"} {
		rig.Check(t, os.Chtimes(filepath.Join(r.Dir, file), old, old))
	}
	return r
}

func TestPageSaysWhatTheForecastSkipped(t *testing.T) {
	need(t, "chromium")
	r := unchecked(t)
	b := openBrowser(t, serve(t, r))
	b.shows("#conflicts > div", `^No conflicts in what was checked. not checked: bob \(paused\), carol \(dormant\)$`)

	r.At("../bob").Must(0, "pause", "--off")
	b.shows("#conflicts > div", `^a.go .* alice × bob not checked: carol \(dormant\)$`)

	r.Write(".git/worktrees/bob/HEAD", "damaged\n")
	b.shows("#conflicts > div", `not checked: bob \(unreadable\), carol \(dormant\)$`)
}

func TestPageSaysWhenTheForecastIsOld(t *testing.T) {
	need(t, "chromium")
	r := rig.New(t)
	r.Must(0, "claim", "a.go")

	// The server's git hangs for as long as a file exists.
	git, err := exec.LookPath("git")
	rig.Check(t, err)
	dir := t.TempDir()
	hang := filepath.Join(dir, "hang")
	script := fmt.Sprintf("#!/bin/sh\nwhile [ -e %q ]; do sleep 0.1; done\nexec %q \"$@\"\n", hang, git)
	rig.Check(t, os.WriteFile(filepath.Join(dir, "git"), []byte(script), 0o777))
	b := openBrowser(t, serve(t, r, "PATH="+dir+string(filepath.ListSeparator)+os.Getenv("PATH")))
	b.shows("#conflicts > div", `^Every worktree would merge cleanly.$`)

	rig.Check(t, os.WriteFile(hang, nil, 0o666))
	defer os.Remove(hang)
	b.shows("#conflicts > div", `^No conflicts in what was checked. the forecast is \d+s old$`)
}

func TestTUISaysWhatTheForecastSkipped(t *testing.T) {
	need(t, "tmux")
	t.Parallel()
	openTerminal(t, unchecked(t)).shows(`Conflicts not checked: bob \(paused\), carol \(dormant\)`)
}
