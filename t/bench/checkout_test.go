package bench

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// BenchmarkCheckout measures what the guard of uncommitted work adds to both hooks of a
// tool. With DIBS_TEST_LONG the tree has 50,000 files.
func BenchmarkCheckout(b *testing.B) {
	files := rig.Scale(2000, 50_000)
	all := fleetOf(b, 4, files)
	alone, unsaved, shared := all[1], all[2], all[3]
	alone.Git("config", "extensions.worktreeConfig", "true")
	unsaved.Git("config", "--worktree", "dibs.save", "off")
	hook(b, shared, sessionPayload(b, shared, "neighbour", "SessionStart", "", "", ""))()

	tool := func(repo *rig.Repo, name, key, value string, run func()) time.Duration {
		event := func(event string) time.Duration {
			return hook(b, repo, sessionPayload(b, repo, filepath.Base(repo.Dir), event, name, key, value))()
		}
		took := event("PreToolUse")
		run()
		return took + event("PostToolUse")
	}
	edits := 0
	edit := func(repo *rig.Repo, file func() int) func() time.Duration {
		return func() time.Duration {
			edits++
			n := file()
			return tool(repo, "Edit", "file_path", sourceFile(n), func() { changeLine(b, repo, n, 0, fmt.Sprint("edit ", edits)) })
		}
	}
	shell := func(repo *rig.Repo, command string) func() time.Duration {
		return func() time.Duration { return tool(repo, "Bash", "command", command, func() {}) }
	}
	status := func() time.Duration { return timed(b, alone.Command("status", "--porcelain"), 0) }
	for i, repo := range all[1:] {
		edit(repo, func() int { return i })()
	}
	time.Sleep(settle)

	b.Run("shell-alone", func(b *testing.B) { compare(b, "x-rev-parse", shell(alone, "make"), revParse(b, alone)) })
	b.Run("discard-alone", func(b *testing.B) {
		compareAdded(b, "x-status", shell(alone, "git reset --hard"), shell(alone, "make"), status)
	})
	b.Run("shell-shared", func(b *testing.B) { compareAdded(b, "x-status", shell(shared, "make"), shell(alone, "make"), status) })
	b.Run("reader-shared", func(b *testing.B) {
		compareAdded(b, "x-rev-parse", shell(shared, "ls"), shell(alone, "ls"), revParse(b, alone))
	})
	b.Run("saving-an-edit", func(b *testing.B) {
		compareAdded(b, "x-rev-parse", edit(alone, func() int { return 0 }), edit(unsaved, func() int { return 1 }), revParse(b, alone))
	})
	b.Run("saving-a-first-edit", func(b *testing.B) {
		next := func() int { return edits % files }
		compareAdded(b, "x-rev-parse", edit(alone, next), edit(unsaved, next), revParse(b, alone))
	})
}
