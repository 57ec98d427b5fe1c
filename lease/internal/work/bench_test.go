package work_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

// BenchmarkFleet times each question in 8 worktrees of a 10,000-file tree, as
// a multiple of a yardstick that is run in turn with it. Every worktree has a
// commit and an uncommitted edit, and three pairs have changed a common file.
func BenchmarkFleet(b *testing.B) {
	name := func(i int) string { return fmt.Sprintf("pkg%d/dir%d/file%d.go", i/1000, i/100%10, i%100) }
	f := &fleet{TB: b, main: gittest.New(b)}
	for i := range 10_000 {
		f.main.Write(name(i), numbered(name(i), 40))
	}
	f.main.Git("config", "gc.auto", "0")
	f.main.Commit("start")
	f.main.Git("repack", "-adq")
	all := []*gittest.Repo{f.main}
	for i := range 7 {
		all = append(all, f.main.Worktree(fmt.Sprint("agent", i)))
	}
	time.Sleep(time.Second) // or git trusts no timestamp in the index, and reads every file
	for i, r := range all {
		f.set(r, name(i), 3, "committed")
		r.Commit("work")
		f.set(r, name(100+i/2), 3, fmt.Sprint("edited by ", i))
	}
	f.main.Git("checkout", ".")
	here := all[1]

	measure := func(title, unit string, yardstick func(), question func(*fleet)) {
		for _, cache := range []string{"warm", "cold"} {
			b.Run(title+"/"+cache, func(b *testing.B) {
				f := &fleet{TB: b, main: f.main}
				question(f)
				var reference time.Duration
				for b.Loop() {
					question(f)
					b.StopTimer()
					if cache == "cold" {
						f.must(os.RemoveAll(f.cache()))
					}
					start := time.Now()
					yardstick()
					reference += time.Since(start)
					b.StartTimer()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(reference), unit)
			})
		}
	}
	for _, c := range []struct {
		title, pattern string
		want           int
	}{
		{"unchanged file", name(5000), 0},
		{"changed file", name(3), 1},
		{"file that we changed", name(1), 0},
		{"folder", "pkg0/**", 13},
	} {
		measure(c.title, "x-rev-parse", func() { here.Git("rev-parse", "HEAD") }, func(f *fleet) {
			if got := f.changes(here, c.pattern); len(got) != c.want {
				f.Fatalf("got %+v", got)
			}
		})
	}
	statusAndMerges := func() {
		for _, r := range all {
			r.Git("status", "--porcelain")
		}
		for range 3 {
			here.Git("merge-tree", "--write-tree", "agent1", "agent2")
		}
	}
	measure("forecast", "x-status-and-merges", statusAndMerges, func(f *fleet) {
		if clashes := f.forecast(here, true); len(clashes) != 3 {
			f.Fatalf("got %+v", clashes)
		}
	})
}
