package bench

import (
	"fmt"
	"os/exec"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// BenchmarkStatus has 20 worktrees, of which all but trunk's have a commit and uncommitted
// changes, and two conflict. With DIBS_TEST_LONG the tree has 50,000 files. It compares
// the processor time of a status, and of all that it starts, with that of a git status in each.
func BenchmarkStatus(b *testing.B) {
	all := fleetOf(b, 20, rig.Scale(2000, 50_000))
	for i, w := range all[1:] {
		changeLine(b, w, 100+i, 1, "committed")
		w.Commit("work")
		changeLine(b, w, 200+max(i, 1), 1, "uncommitted")
	}
	time.Sleep(settle)
	cpu := func(cmd *exec.Cmd) time.Duration {
		timed(b, cmd, 0)
		return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	status := func() time.Duration { return cpu(all[0].Dibs("status")) }
	inEach := func(measure func(*exec.Cmd) time.Duration) func() time.Duration {
		return func() (sum time.Duration) {
			for _, w := range all {
				sum += measure(w.Command("status", "--porcelain"))
			}
			return sum
		}
	}
	wall := func(cmd *exec.Cmd) time.Duration { return timed(b, cmd, 0) }
	inEach(wall)() // which brings each index up to date

	b.Run("cpu", func(b *testing.B) { compare(b, "x-statuses", status, inEach(cpu)) })
	commits := 0
	b.Run("cpu-after-trunk-moved", func(b *testing.B) {
		compare(b, "x-statuses", func() time.Duration {
			commits++
			changeLine(b, all[0], 300, 1, fmt.Sprint("trunk ", commits))
			all[0].Commit("trunk")
			return status()
		}, inEach(cpu))
	})
	b.Run("wall", func(b *testing.B) {
		compare(b, "x-statuses", func() time.Duration { return wall(all[0].Dibs("status")) }, inEach(wall))
	})
}
