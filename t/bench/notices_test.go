package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// BenchmarkNotices has 20 worktrees beside trunk's, each with a commit and uncommitted
// changes, and 2,000 branches, of which 50 are live. With DIBS_TEST_LONG the tree has
// 50,000 files. The figure for a tool is that of the slower of its two hooks.
func BenchmarkNotices(b *testing.B) {
	const alone, withOne, withAll = 1, 2, 3
	all := fleetOf(b, 21, rig.Scale(2000, 50_000))
	addBranches(b, all[0], 2000, 50)
	for i, w := range all[1:] {
		changeLine(b, w, 100+i, 1, "committed")
		w.Commit("work")
		changeLine(b, w, 200+i, 1, "uncommitted")
		changeLine(b, w, withAll, 2*i, "one of twenty")
	}
	changeLine(b, all[2], withOne, 30, "the other")
	repo, edits := all[1], 0
	event := func(name, tool, key, value string) func() time.Duration {
		return hook(b, repo, eventPayload(b, repo, name, tool, key, value))
	}
	edit := func(file int) func() time.Duration {
		name := filepath.Join(repo.Dir, sourceFile(file))
		before, after := event("PreToolUse", "Edit", "file_path", name), event("PostToolUse", "Edit", "file_path", name)
		return func() time.Duration {
			took := before()
			edits++
			changeLine(b, repo, file, 0, fmt.Sprint("edit ", edits))
			return max(took, after())
		}
	}
	beforeShell, afterShell := event("PreToolUse", "Bash", "command", "make"), event("PostToolUse", "Bash", "command", "make")
	stop := event("Stop", "", "", "")
	status := func() time.Duration { return timed(b, repo.Command("status", "--porcelain"), 0) }
	time.Sleep(settle)

	b.Run("no-change", func(b *testing.B) {
		compare(b, "x-rev-parse", func() time.Duration { return max(beforeShell(), afterShell()) }, revParse(b, repo))
	})
	b.Run("edit-alone", func(b *testing.B) { compare(b, "x-rev-parse", edit(alone), revParse(b, repo)) })
	b.Run("edit-with-one", func(b *testing.B) { compare(b, "x-rev-parse", edit(withOne), revParse(b, repo)) })
	b.Run("edit-with-all", func(b *testing.B) { compare(b, "x-rev-parse", edit(withAll), revParse(b, repo)) })
	b.Run("turn-end", func(b *testing.B) {
		compare(b, "x-status", func() time.Duration { afterShell(); return stop() }, status)
	})
	b.Run("turn-end-after-reading", func(b *testing.B) { compare(b, "x-rev-parse", stop, revParse(b, repo)) })
}

// changeLine replaces a line of a source file, counted from 0.
func changeLine(b *testing.B, repo *rig.Repo, file, line int, text string) {
	data, err := os.ReadFile(filepath.Join(repo.Dir, sourceFile(file)))
	rig.Check(b, err)
	lines := strings.Split(string(data), "\n")
	lines[line] = fmt.Sprintf("// %s in %s", text, filepath.Base(repo.Dir))
	repo.Write(sourceFile(file), strings.Join(lines, "\n"))
}

// addBranches adds branches of one commit each. All but the live ones are years old.
func addBranches(b *testing.B, repo *rig.Repo, branches, live int) {
	var stream strings.Builder
	for i := range branches {
		when := time.Now()
		if i >= live {
			when = when.AddDate(-2, 0, 0)
		}
		fmt.Fprintf(&stream, "commit refs/heads/topic/%d\ncommitter bench <bench@example.com> %d +0000\ndata 0\nfrom main^0\n", i, when.Unix())
		fmt.Fprintf(&stream, "M 644 inline %s\ndata 8\n%08d\n", sourceFile(500+i%1000), i)
	}
	cmd := repo.Command("fast-import", "--quiet")
	cmd.Stdin = strings.NewReader(stream.String())
	timed(b, cmd, 0)
}
