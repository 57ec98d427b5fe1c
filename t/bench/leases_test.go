package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// payload writes what Claude Code sends before a tool, and returns its path.
func payload(b *testing.B, repo *rig.Repo, tool, key, value string) string {
	return eventPayload(b, repo, "PreToolUse", tool, key, value)
}

func eventPayload(b *testing.B, repo *rig.Repo, event, tool, key, value string) string {
	return sessionPayload(b, repo, "bench", event, tool, key, value)
}

func sessionPayload(b *testing.B, repo *rig.Repo, session, event, tool, key, value string) string {
	path := filepath.Join(b.TempDir(), "payload")
	rig.Check(b, os.WriteFile(path, fmt.Appendf(nil,
		`{"session_id":%q,"cwd":%q,"hook_event_name":%q,"tool_name":%q,"tool_input":{%q:%q}}`,
		session, repo.Dir, event, tool, key, value), 0o666))
	return path
}

func hook(b *testing.B, repo *rig.Repo, payload string) func() time.Duration {
	return func() time.Duration {
		cmd, done := withInput(b, repo.Dibs("hook", "claude"), payload)
		defer done()
		return timed(b, cmd, 0)
	}
}

func check(b *testing.B, repo *rig.Repo, pattern string) func() time.Duration {
	return func() time.Duration { return timed(b, repo.Dibs("check", pattern), 0) }
}

// claim times a new lease each time, and releases it off the clock.
func claim(b *testing.B, repo *rig.Repo, pattern string) func() time.Duration {
	return func() time.Duration {
		defer repo.Must(0, "release", pattern)
		return timed(b, repo.Dibs("claim", pattern, "-m", "a reason"), 0)
	}
}

func BenchmarkLeases(b *testing.B) {
	for _, history := range []string{"new", "packed", "journal"} {
		b.Run(history, func(b *testing.B) {
			all := fleet(b, 200)
			repo := all[1]
			switch history {
			case "packed":
				packObjects(b, repo, 300_000)
			case "journal":
				fillJournal(b, repo, 100_000)
			}
			edit := payload(b, repo, "Edit", "file_path", filepath.Join(repo.Dir, sourceFile(1)))
			shell := payload(b, repo, "Bash", "command", "go test ./... 2>&1 | tail -20")
			for _, n := range []int{10, 1000, 10_000} {
				b.Run(strconv.Itoa(n), func(b *testing.B) {
					stock(b, repo, n, byWorktree)
					hook(b, repo, edit)()
					if history == "packed" {
						repo.Git("gc", "--quiet")
					}
					run := func(name string, subject func(*testing.B) func() time.Duration) {
						b.Run(name, func(b *testing.B) { compare(b, "x-rev-parse", subject(b), revParse(b, repo)) })
					}
					run("hook-edit", func(b *testing.B) func() time.Duration { return hook(b, repo, edit) })
					run("hook-shell", func(b *testing.B) func() time.Duration { return hook(b, repo, shell) })
					run("check", func(b *testing.B) func() time.Duration { return check(b, repo, sourceFile(2)) })
					run("claim", func(b *testing.B) func() time.Duration { return claim(b, repo, sourceFile(2)) })
				})
			}
		})
	}
}

// BenchmarkOneWorktree has no other worktree in which to look for unmerged work.
func BenchmarkOneWorktree(b *testing.B) {
	repo := rig.New(b)
	repo.Write(sourceFile(1), "package pkg\n")
	repo.Commit("sources")
	for _, n := range []int{10, 1000} {
		stock(b, repo, n, byWorktree)
		b.Run(fmt.Sprint(n, "/check"), func(b *testing.B) { compare(b, "x-rev-parse", check(b, repo, sourceFile(1)), revParse(b, repo)) })
		b.Run(fmt.Sprint(n, "/claim"), func(b *testing.B) { compare(b, "x-rev-parse", claim(b, repo, sourceFile(1)), revParse(b, repo)) })
	}
}

// BenchmarkStart is the floor under every figure: a process that does nothing.
func BenchmarkStart(b *testing.B) {
	repo := rig.New(b)
	compare(b, "x-rev-parse", func() time.Duration { return timed(b, repo.Dibs("version"), 0) }, revParse(b, repo))
}

// BenchmarkUninstalled runs the hook straight from where the linker wrote it,
// which Linux maps more slowly than a copy.
func BenchmarkUninstalled(b *testing.B) {
	repo, dir := fleet(b, 200)[1], b.TempDir()
	stock(b, repo, 10, byWorktree)
	rig.Check(b, rig.Go("build", "-o", dir, "./cmd/git-dibs"))
	repo.Bin = filepath.Join(dir, "git-dibs")
	edit := payload(b, repo, "Edit", "file_path", filepath.Join(repo.Dir, sourceFile(1)))
	compare(b, "x-rev-parse", hook(b, repo, edit), revParse(b, repo))
}

// BenchmarkHookMemory asks GNU time, as a child's own figure includes its parent's.
func BenchmarkHookMemory(b *testing.B) {
	gnuTime, err := exec.LookPath("time")
	if err != nil {
		b.Skip("GNU time is not installed")
	}
	repo := fleet(b, 200)[1]
	stock(b, repo, 1000, byWorktree)
	edit := payload(b, repo, "Edit", "file_path", filepath.Join(repo.Dir, sourceFile(1)))
	var peak int
	for b.Loop() { // the first is a first edit, which also claims
		cmd, done := withInput(b, repo.Dibs("-f", "%M", repo.Bin, "hook", "claude"), edit)
		cmd.Path = gnuTime
		kib, err := strconv.Atoi(strings.TrimSpace(rig.Run(cmd).Stderr))
		done()
		rig.Check(b, err)
		peak = max(peak, kib)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(peak)*1024/1e6, "peak-MB")
}

// BenchmarkWake times from the start of a release to the end of the waiter's process.
func BenchmarkWake(b *testing.B) {
	repo := rig.New(b)
	var times, idle []time.Duration
	for b.Loop() {
		repo.Must(0, "claim", "a.go", "--agent", "alice")
		waiter := repo.Dibs("claim", "a.go", "--wait", "--agent", "bob")
		rig.Check(b, waiter.Start())
		rig.Eventually(b, "bob queues", func() bool { return len(rig.JSON[board.Status](repo, "status").Waiting) > 0 })
		time.Sleep(time.Duration(len(times)%20) * time.Millisecond) // at every phase of its polling
		start := time.Now()
		repo.Must(0, "release", "--agent", "alice")
		rig.Check(b, waiter.Wait())
		times = append(times, time.Since(start))
		repo.Must(0, "release", "--agent", "bob")
	}
	repo.Must(0, "claim", "a.go", "--agent", "alice")
	for _, wait := range []string{"--wait=1ms", "--wait=5s"} {
		waiter := repo.Dibs("claim", "a.go", wait, "--agent", "bob")
		timed(b, waiter, 2)
		idle = append(idle, waiter.ProcessState.UserTime()+waiter.ProcessState.SystemTime())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(rig.Milliseconds(rig.Median(times)), "median-ms")
	b.ReportMetric(rig.Milliseconds(times[len(times)-1]), "worst-ms")
	b.ReportMetric((idle[1]-idle[0]).Seconds()/5*100, "%cpu-waiting")
}
