package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// BenchmarkLand lands a branch of one commit from its own worktree, with a command that
// takes no time, while trunk is checked out. With DIBS_TEST_LONG the tree has 50,000 files.
func BenchmarkLand(b *testing.B) {
	all := fleetOf(b, 2, rig.Scale(2000, 50_000))
	trunk, agent, edits := all[0], all[1], 0
	trunk.Git("config", "dibs.verify", "true")
	commit := func(w *rig.Repo) {
		edits++
		changeLine(b, w, edits%2000, 0, fmt.Sprint("edit ", edits))
		w.Git("commit", "--quiet", "--all", "-m", "work")
	}
	land := func() time.Duration {
		commit(agent)
		return timed(b, agent.Dibs("land"), 0)
	}
	status := func() time.Duration { return timed(b, agent.Command("status", "--porcelain"), 0) }
	// The first landing makes the scratch checkout, and the second finds its index too new to trust.
	land()
	time.Sleep(time.Second)
	land()

	b.Run("fast-forward", func(b *testing.B) { compare(b, "x-status", land, status) })
	b.Run("merge", func(b *testing.B) {
		compare(b, "x-status", func() time.Duration { commit(trunk); return land() }, status)
	})
}
