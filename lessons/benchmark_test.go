package lessons

import (
	"fmt"
	"os/exec"
	"testing"
	"time"
)

// checkouts returns a library whose worktrees each hold the same n lessons.
func checkouts(b *testing.B, worktrees, n int, lesson func(i int) Lesson) Library {
	var labels []string
	for i := range worktrees {
		labels = append(labels, fmt.Sprint("worktree", i))
	}
	l := newLibrary(b, labels...)
	for _, f := range l.Folders {
		for i := range n {
			writeLesson(b, f, lesson(i))
		}
	}
	warm(b, l)
	return l
}

// besideGit also reports op's time as a multiple of one "git rev-parse", interleaved with it.
func besideGit(b *testing.B, op func()) {
	repo := b.TempDir()
	git := func(args ...string) {
		cmd := exec.CommandContext(b.Context(), "git", args...)
		cmd.Dir, cmd.Env = repo, []string{"HOME=" + repo, "GIT_CONFIG_NOSYSTEM=1"}
		check(b, cmd.Run())
	}
	git("init")
	var yardstick time.Duration
	b.ReportAllocs()
	for b.Loop() {
		op()
		b.StopTimer()
		start := time.Now()
		git("rev-parse", "--git-common-dir")
		yardstick += time.Since(start)
		b.StartTimer()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(yardstick), "x-rev-parse")
}

func BenchmarkSearch(b *testing.B) {
	docs, queries := cranfieldRecords(b, "docs.jsonl"), cranfieldRecords(b, "queries.jsonl")
	for _, size := range []struct {
		lessons, worktrees int
		cached             bool
	}{{len(docs), 1, true}, {len(docs), 8, true}, {4 * len(docs), 1, true}, {len(docs), 1, false}} {
		b.Run(fmt.Sprintf("lessons=%d/worktrees=%d/cached=%v", size.lessons, size.worktrees, size.cached), func(b *testing.B) {
			l := checkouts(b, size.worktrees, size.lessons, func(i int) Lesson {
				return Lesson{Slug: fmt.Sprint(i), Title: docs[i%len(docs)].Title, Body: docs[i%len(docs)].Body}
			})
			if !size.cached {
				l.CacheDir = ""
			}
			next := 0
			besideGit(b, func() {
				if hits, err := l.Search(queries[next%len(queries)].Text, 5); len(hits) != 5 {
					b.Fatalf("%d hits, %v", len(hits), err)
				}
				next++
			})
		})
	}
}

func BenchmarkAbout(b *testing.B) {
	for _, worktrees := range []int{1, 8} {
		b.Run(fmt.Sprintf("lessons=200/worktrees=%d", worktrees), func(b *testing.B) {
			l := checkouts(b, worktrees, 200, func(i int) Lesson {
				return Lesson{
					Slug: fmt.Sprint("what-the-package-needs-", i), Title: "What the package needs", Agent: "alice",
					Paths: []string{fmt.Sprintf("src/pkg%d/**", i%50)}, CreatedAt: day(i), Body: "A few words.",
				}
			})
			besideGit(b, func() {
				if found := l.About(func(pattern string) bool { return pattern == "src/pkg7/**" }, 3); len(found) != 3 {
					b.Fatalf("found %d", len(found))
				}
			})
		})
	}
}
