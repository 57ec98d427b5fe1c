package watch

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// stall makes git status hang in some worktrees until the function that it returns is called.
func stall(t *testing.T, worktrees ...*rig.Repo) (resume func()) {
	gate := filepath.Join(t.TempDir(), "gate")
	rig.Check(t, os.WriteFile(gate, []byte("#!/bin/sh\nwhile [ -e \"$0.shut\" ]; do sleep 0.1; done\nexit 1\n"), 0o777))
	rig.Check(t, os.WriteFile(gate+".shut", nil, 0o666))
	for _, w := range worktrees {
		w.Git("config", "extensions.worktreeConfig", "true")
		w.Git("config", "--worktree", "core.fsmonitor", gate)
	}
	return func() { rig.Check(t, os.Remove(gate+".shut")) }
}

func TestTUIStatusShowsWhatItKnowsAtOnce(t *testing.T) {
	need(t, "tmux")
	t.Parallel()
	r := rig.New(t)
	alice := r.Worktree("alice")
	alice.Must(0, "claim", "a.go", "-m", "refactor auth")
	alice.Write("a.go", "alice\n")
	resume := stall(t, r, alice)
	term := runInTerminal(t, r, "git dibs status")
	term.shows(`^alice +working +refactor auth +unchecked`, `!exit`)
	resume()
	term.shows(`\AYou are main`, `^alice +working +refactor auth +1 .* 1 uncommitted`, `!unchecked`, `exit 0`)
}

func TestTUIStatusLeavesTheSlowestWorktree(t *testing.T) {
	need(t, "tmux")
	t.Parallel()
	r := fleet(t)
	defer stall(t, r.Worktree("slow"))()
	runInTerminal(t, r, "git dibs status").shows(`^conflict: alice and bob`, `^unchecked: slow$`, `exit 0`)
}
