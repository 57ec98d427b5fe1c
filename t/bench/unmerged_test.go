package bench

import (
	"fmt"
	"testing"
	"time"
)

// BenchmarkUnmerged has eight worktrees of 10,000 files. Each of the linked ones
// has a commit and an uncommitted change, and three changed the same file.
func BenchmarkUnmerged(b *testing.B) {
	all := fleet(b, 10_000)
	for i, w := range all[1:] {
		w.Write(sourceFile(100*i+1000), "// committed\n")
		if i >= 4 {
			w.Write(sourceFile(5000), fmt.Sprintf("// rival %d\n", i))
		}
		w.Commit("work")
		w.Write(sourceFile(100*i+2000), "// uncommitted\n")
	}
	repo := all[1]
	// One holder, as a glob that another held would deny the claim of a folder.
	stock(b, repo, 10, func(int) string { return "agent1" })
	b.Run("check-unchanged", func(b *testing.B) { compare(b, "x-rev-parse", check(b, repo, sourceFile(7)), revParse(b, repo)) })
	for _, c := range [][2]string{
		{"claim-unchanged", sourceFile(7)},
		{"claim-committed", sourceFile(1100)},
		{"claim-uncommitted", sourceFile(2100)},
		{"claim-folder", "src/pkg21"},
	} {
		b.Run(c[0], func(b *testing.B) { compare(b, "x-rev-parse", claim(b, repo, c[1]), revParse(b, repo)) })
	}
	b.Run("conflicts", func(b *testing.B) {
		compare(b, "x-status-and-merges",
			func() time.Duration { return timed(b, repo.Dibs("conflicts", "--all"), 2) },
			func() (total time.Duration) {
				for _, w := range all {
					total += timed(b, w.Command("status", "--porcelain"), 0)
				}
				for _, pair := range [][2]string{{"agent5", "agent6"}, {"agent5", "agent7"}, {"agent6", "agent7"}} {
					total += timed(b, repo.Command("merge-tree", "--write-tree", pair[0], pair[1]), 1)
				}
				return total
			})
	})
}
