package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// withDefaultTimeout gives hooks the time that they have outside tests.
func withDefaultTimeout(repo *rig.Repo) *rig.Repo {
	repo.Env = slices.DeleteFunc(repo.Env, func(entry string) bool { return strings.HasPrefix(entry, "DIBS_HOOK_TIMEOUT=") })
	return repo
}

// BenchmarkDeadline has commands over 10,000 files, in one of 20 worktrees. It reports how
// long each hook takes, and how many things it says that it has left out. Run it with -benchtime 1x.
func BenchmarkDeadline(b *testing.B) {
	const files = 10_000
	all := fleetOf(b, 20, files)
	all[0].Must(0, "claim", "a.go")
	fire := func(b *testing.B, repo *rig.Repo, event, command string, code int) {
		cmd, done := withInput(b, withDefaultTimeout(repo).Dibs("hook", "claude"), sessionPayload(b, repo, repo.Dir, event, "Bash", "command", command))
		defer done()
		start := time.Now()
		result := rig.Run(cmd)
		b.ReportMetric(time.Since(start).Seconds(), event+"-s")
		b.ReportMetric(float64(strings.Count(result.Stderr, "warning:")), event+"-left-out")
		b.ReportMetric(0, "ns/op")
		rig.Want(b, result, code, "")
	}
	sed := func(name string, repo *rig.Repo, changed int) {
		b.Run(name, func(b *testing.B) {
			const command = "sed -i s/old/new/ src/*/*"
			for b.Loop() {
				fire(b, repo, "PreToolUse", command, 0)
				for i := range changed {
					changeLine(b, repo, i, 0, "changed")
				}
				fire(b, repo, "PostToolUse", command, 0)
				fire(b, repo, "Stop", "", 0)
			}
		})
	}
	b.Run("loop-that-reads", func(b *testing.B) {
		for b.Loop() {
			fire(b, all[1], "PreToolUse", "for f in src/*/*; do grep -q x $f; done; rm a.go", 2)
		}
	})
	sed("sed-changes-few", all[2], 10)
	sed("sed-changes-all", all[3], files)
	sed("sed-conflicts-in-all", all[4], files)
}

// BenchmarkLeftoverLock compares a first edit under a lock that git has left with one
// without, once the lock is too old to be waited for.
func BenchmarkLeftoverLock(b *testing.B) {
	for _, format := range []string{"sha1", "sha256"} { // git moves the ref in the second
		b.Run(format, func(b *testing.B) {
			edits := 0
			firstEdit := func(repo *rig.Repo) func() time.Duration {
				hook(b, withDefaultTimeout(repo), payload(b, repo, "Edit", "file_path", "start.go"))()
				return func() time.Duration {
					edits++
					return hook(b, repo, payload(b, repo, "Edit", "file_path", fmt.Sprint(edits, ".go")))()
				}
			}
			repo := rig.New(b, "--object-format="+format)
			locked, free := firstEdit(repo), firstEdit(rig.New(b, "--object-format="+format))
			rig.Check(b, os.WriteFile(filepath.Join(repo.Dir, ".git/refs/dibs/leases.lock"), nil, 0o666))
			time.Sleep(3 * time.Second)
			compare(b, "x-unlocked", locked, free)
		})
	}
}
