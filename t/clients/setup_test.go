//go:build linux

package clients

import "testing"

// Dibs leaves a new worktree without .claude when the user has settings there to bring,
// and counts on Claude Code to read the main worktree's.
func TestClaudeTakesHooksAndRulesFromTheMainWorktree(t *testing.T) {
	t.Parallel()
	w := newWorld(t, claude())
	w.repo.Write(".claude/settings.local.json", `{"permissions": {"deny": ["Bash(touch:*)"]}}`)
	w.dibs("init", "--all")
	w.dibs("claim", "--agent", "bob", "held.txt")
	later := w.repo.Worktree("later")

	for range 2 { // the second time with the file that the commit has given it
		s := w.start(later)
		w.wantIn(s.edit("held.txt", "one", "two"), "bob")
		w.wantIn(s.shell("touch free.txt"), "denied")
		s.finish()
		later.Git("commit", "--allow-empty", "-m", "next")
	}
}

// Gemini CLI pastes variables into its settings, and so into a hook's line.
func TestGeminiFindsTheProgramWithAQuoteInPath(t *testing.T) {
	t.Parallel()
	w := newWorld(t, gemini())
	w.dibs("init", "--all")
	w.dibs("claim", "--agent", "bob", "held.txt")
	w.repo.Env = append(w.repo.Env, "PATH="+w.bin+":/usr/bin:/bin:/home/o'brien/bin")

	s := w.start(w.repo)
	w.wantIn(s.edit("held.txt", "one", "two"), "bob")
	s.finish()
}
