package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// BenchmarkLock runs commands at the limits, and reports the longest time for which
// each kept another writer from the lock.
//
//	go test ./t/bench -run '^$' -bench BenchmarkLock -benchtime 1x
func BenchmarkLock(b *testing.B) {
	files := rig.Numbered(10_000, "big/%d.go")
	with := func(args []string, more ...string) []string { return slices.Concat(more, args) }
	full := func(r *rig.Repo, n int, change func(*lease.Lease)) {
		r.PlantLeases(n, func(i int, l *lease.Lease) {
			l.Patterns = []string{fmt.Sprintf("held/%d.go", i)}
			change(l)
		})
		r.Must(0, "check", "a.go") // which makes the index, as our own write would have
	}
	plain := func(*lease.Lease) {}
	for _, c := range []struct {
		name    string
		code    int
		prepare func(*testing.B, *rig.Repo) *exec.Cmd
	}{
		{"import-2000", 0, func(_ *testing.B, r *rig.Repo) *exec.Cmd { return r.Dibs("import", r.Registry(2000, "src/%d/**")) }},
		{"import-20000", 0, func(_ *testing.B, r *rig.Repo) *exec.Cmd { return r.Dibs("import", r.Registry(20_000, "src/%d/**")) }},
		{"import-20001", 1, func(_ *testing.B, r *rig.Repo) *exec.Cmd { return r.Dibs("import", r.Registry(20_001, "src/%d/**")) }},
		{"globs-1000x1000", 0, func(_ *testing.B, r *rig.Repo) *exec.Cmd {
			r.Must(0, with(rig.Numbered(1000, "**/a%d/*.{go,md}"), "claim", "--agent=alice")...)
			return r.Dibs(with(rig.Numbered(1000, "**/b%d/*.{go,md}"), "claim")...)
		}},
		{"globs-that-all-overlap", 2, func(_ *testing.B, r *rig.Repo) *exec.Cmd {
			r.PlantLeases(1000, func(i int, l *lease.Lease) { l.Patterns = []string{fmt.Sprintf("**/a%d/**", i)} })
			return r.Dibs(with(rig.Numbered(1000, "**/b%d/**"), "claim")...)
		}},
		{"absurd-globs-stored", 0, func(_ *testing.B, r *rig.Repo) *exec.Cmd {
			r.PlantLeases(1, func(_ int, l *lease.Lease) { l.Patterns = rig.Numbered(8, strings.Repeat("*a", 2000)+"%d[y]") })
			return r.Dibs(with(rig.Numbered(2, strings.Repeat("*aaaaaaaaaaaaaaa", 63)+"%d[z]"), "claim")...)
		}},
		{"claim-10000", 0, func(_ *testing.B, r *rig.Repo) *exec.Cmd {
			full(r, 19_999, plain)
			return r.Dibs(with(files, "claim")...)
		}},
		{"claim-in-16MiB", 0, func(_ *testing.B, r *rig.Repo) *exec.Cmd {
			full(r, 13_000, func(l *lease.Lease) { l.Reason = strings.Repeat("x", 1000) })
			return r.Dibs("claim", "a.go")
		}},
		{"claim-without-index", 0, func(_ *testing.B, r *rig.Repo) *exec.Cmd {
			r.PlantLeases(10, func(i int, l *lease.Lease) { l.Patterns = rig.Numbered(9999, fmt.Sprint(i, "/**/%d.go")) })
			return r.Dibs("claim", "a.go")
		}},
		{"release-10000-by-name", 0, func(_ *testing.B, r *rig.Repo) *exec.Cmd {
			r.Must(0, with(files, "claim")...)
			return r.Dibs(with(files, "release")...)
		}},
		{"release-20000", 0, func(_ *testing.B, r *rig.Repo) *exec.Cmd {
			full(r, 20_000, plain)
			return r.Dibs("release", "--agent=alice")
		}},
		{"hand-over-20000", 0, func(_ *testing.B, r *rig.Repo) *exec.Cmd {
			full(r, 20_000, plain)
			return r.Dibs("release", "--agent=alice", "--to=main")
		}},
		{"hold-2000", 0, func(_ *testing.B, r *rig.Repo) *exec.Cmd {
			r.PlantLeases(2000, func(i int, l *lease.Lease) { l.Patterns = files[i : i+1] })
			other := r.Worktree("other")
			writeAll(other, files[:2000], "new\n")
			return other.Dibs("release", "--agent=alice", "--when-merged")
		}},
		{"renew-16MiB", 0, func(_ *testing.B, r *rig.Repo) *exec.Cmd {
			full(r, 13_000, func(l *lease.Lease) { l.Reason = strings.Repeat("x", 1000) })
			return r.Dibs("renew", "--agent=alice")
		}},
		{"expiry-20000", 0, func(_ *testing.B, r *rig.Repo) *exec.Cmd {
			full(r, 20_000, func(l *lease.Lease) { l.ExpiresAt = l.CreatedAt })
			return r.Dibs("claim", "a.go", "--agent=alice")
		}},
		{"behind-20-waiters", 2, func(b *testing.B, r *rig.Repo) *exec.Cmd {
			r.Must(0, "claim", files[0], "--agent=alice")
			for _, agent := range rig.Numbered(20, "--agent=waiter%d") {
				waiter := r.Dibs(with(files[:200], "claim", "--wait", agent)...)
				rig.Check(b, waiter.Start())
				b.Cleanup(func() { _, _ = waiter.Process.Kill(), waiter.Wait() })
			}
			rig.Eventually(b, "all queue", func() bool { return len(rig.JSON[struct{ Waiting []any }](r, "status").Waiting) == 20 })
			return r.Dibs(with(files[1:], "claim", "--wait=1ms")...)
		}},
		{"edit-10000", 0, func(b *testing.B, r *rig.Repo) *exec.Cmd {
			full(r, 19_999, plain)
			writeAll(r, files, "old\n")
			cmd, done := withInput(b, r.Dibs("hook", "claude"), payload(b, r, "Bash", "command", "sed -i s/old/new/ big/*"))
			b.Cleanup(done)
			return cmd
		}},
		{"note-in-16MiB", 0, func(_ *testing.B, r *rig.Repo) *exec.Cmd {
			note := fmt.Sprintf(`{"id":"%%d","from":"alice","message":%q,"created_at":%q}`, strings.Repeat("x", 16_000), time.Now().Format(time.RFC3339))
			r.Plant("notes", `{"version":1,"notes":[`+strings.Join(rig.Numbered(1000, note), ",")+`]}`)
			return r.Dibs("note", "one more")
		}},
		{"check-10000-changed", 0, func(_ *testing.B, r *rig.Repo) *exec.Cmd {
			writeAll(r, files, "old\n")
			r.Commit("files")
			writeAll(r.Worktree("other"), files, "new\n")
			return r.Dibs("check", ".")
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			var took, held time.Duration
			for b.Loop() {
				repo := rig.New(b)
				cmd := c.prepare(b, repo)
				held = max(held, longestWait(b, repo, func() { took = timed(b, cmd, c.code) }))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(rig.Milliseconds(held), "lock-ms")
			b.ReportMetric(rig.Milliseconds(took), "ms")
		})
	}
}

func writeAll(repo *rig.Repo, files []string, text string) {
	for _, file := range files {
		repo.Write(file, file+"\n"+text)
	}
}

// longestWait takes the writers' lock every millisecond while run runs, as another
// agent might, and returns the longest that it had to wait.
func longestWait(b *testing.B, repo *rig.Repo, run func()) time.Duration {
	path := filepath.Join(repo.Dir, ".git", "dibs", "write.lock")
	rig.Check(b, os.MkdirAll(filepath.Dir(path), 0o777))
	stop, result := make(chan struct{}), make(chan time.Duration, 1)
	go func() {
		var longest time.Duration
		for lock := flock.New(path); ; {
			start := time.Now()
			if err := lock.Lock(); err != nil {
				b.Error(err)
			}
			longest = max(longest, time.Since(start))
			_ = lock.Unlock()
			select {
			case <-stop:
				result <- longest
				return
			case <-time.After(time.Millisecond):
			}
		}
	}()
	run()
	close(stop)
	return <-result
}
