package mcp

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// crowded returns a repository in which twenty agents hold n leases.
func crowded(b *testing.B, n int) *rig.Repo {
	r := rig.New(b)
	r.Write("src/free.go", "package src\n")
	r.Commit("add a file")
	for i := range n {
		claimer, err := board.Open(b.Context(), board.Options{Dir: r.Dir, Env: r.Env, Agent: fmt.Sprint("agent-", i%20)})
		if err != nil {
			b.Fatal(err)
		}
		req := board.ClaimRequest{Patterns: []string{fmt.Sprintf("src/pkg%d/**", i)}, Reason: "a benchmark", TTL: time.Hour}
		if g, err := claimer.Claim(b.Context(), req); err != nil || !g.Granted {
			b.Fatal(g, err)
		}
	}
	return r
}

// BenchmarkCheck reports the median dibs_check round trip over stdio, as a
// multiple of the median "git rev-parse" run in turn with it.
func BenchmarkCheck(b *testing.B) {
	for _, n := range []int{10, 1000} {
		b.Run(fmt.Sprint("leases=", n), func(b *testing.B) {
			r := crowded(b, n)
			b.Run("free", func(b *testing.B) { compare(b, r, "src/free.go", "FREE") })
			b.Run("held", func(b *testing.B) { compare(b, r, "src/pkg7/a.go", "HELD") })
			// With more worktrees, a check also looks in each for unmerged work.
			var linked *rig.Repo
			for i := range 4 {
				linked = r.Worktree(fmt.Sprint("linked", i))
			}
			b.Run("worktrees=5", func(b *testing.B) { compare(b, r, "src/free.go", "FREE") })
			// Where it finds some, it runs git to describe it.
			linked.Write("src/free.go", "package changed\n")
			b.Run("unmerged", func(b *testing.B) { compare(b, r, "src/free.go", "has changes by") })
		})
	}
}

func compare(b *testing.B, r *rig.Repo, path, want string) {
	w := dial(b, r.Dibs("mcp")).greet()
	var ours, git []time.Duration
	for b.Loop() {
		check := request(len(ours)+1, "dibs_check", object{"paths": []string{path}})
		revParse := r.Command("rev-parse", "--git-common-dir")
		ours = append(ours, timed(func() { w.want(check, want) }))
		git = append(git, timed(func() {
			if err := revParse.Run(); err != nil {
				b.Fatal(err)
			}
		}))
	}
	b.ReportMetric(float64(rig.Median(ours)), "ns/op")
	b.ReportMetric(float64(rig.Median(ours))/float64(rig.Median(git)), "x-rev-parse")
}

func timed(f func()) time.Duration {
	start := time.Now()
	f()
	return time.Since(start)
}

// BenchmarkMemory reports a server's peak resident size after 100,000 calls
// among 1,000 leases. Of each 500, one is a claim, a release, a note and a status.
func BenchmarkMemory(b *testing.B) {
	if _, err := os.Stat("/proc/self/status"); err != nil {
		b.Skip("it reads a process's peak size from /proc")
	}
	r := crowded(b, 1000)
	for b.Loop() {
		w := dial(b, r.Dibs("mcp")).greet()
		for i := 1; i <= 100_000; i++ {
			switch i % 500 {
			case 1:
				w.want(request(i, "dibs_claim", claiming("src/free.go")), "GRANTED")
			case 2:
				w.want(request(i, "dibs_release", object{"all": true}), "Released")
			case 3:
				w.want(request(i, "dibs_note", object{"message": "done"}), "Sent")
			case 4:
				w.want(request(i, "dibs_status", object{}), "You are")
			default:
				w.want(request(i, "dibs_check", object{"paths": []string{fmt.Sprintf("src/pkg%d/a.go", i%2000)}}), `"free":`)
			}
		}
		b.ReportMetric(peakMB(b, w.cmd.Process.Pid), "peak-MB")
	}
}

func peakMB(b *testing.B, pid int) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		b.Fatal(err)
	}
	var kibibytes float64
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		b.Fatal(err)
	}
	return kibibytes * 1024 / 1e6
}
