package share

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// timed runs a command that must succeed, and not just provisionally.
func timed(b *testing.B, cmd *exec.Cmd) time.Duration {
	start := time.Now()
	result := rig.Run(cmd)
	took := time.Since(start)
	if result.Code != 0 || strings.Contains(result.Stdout, "provisional") {
		b.Errorf("%v: %s", cmd.Args, result)
	}
	return took
}

func percentile(times []time.Duration, p int) time.Duration {
	slices.Sort(times)
	return times[(len(times)*p+99)/100-1]
}

// delayed returns the URL of a server behind a delay to each round trip.
func delayed(b *testing.B, s server, delay time.Duration) string {
	if delay == 0 {
		return s.url(s.addr)
	}
	p := newProxy(b, s.addr)
	p.set(fault{delay: delay})
	return s.url(p.addr)
}

// BenchmarkClaim alternates an uncontended claim with a bare git push of a
// one-line commit to the same remote, and reports the ratio of their medians.
func BenchmarkClaim(b *testing.B) {
	for _, via := range []struct {
		name  string
		serve func(testing.TB, *rig.Repo) server
		delay time.Duration
	}{{"path", nil, 0}, {"daemon", daemon, 0}, {"http", httpBackend, 0}, {"daemon+50ms", daemon, 50 * time.Millisecond}} {
		b.Run(via.name, func(b *testing.B) {
			remote := newRemote(b)
			url := remote.Dir
			if via.serve != nil {
				url = delayed(b, via.serve(b, remote), via.delay)
			}
			c := clone(remote, "c", url)
			c.Git("switch", "--quiet", "-c", "work")
			c.Must(0, "share", "origin")
			var claims, pushes []time.Duration
			for b.Loop() {
				c.Write("counter", fmt.Sprintln(len(pushes)))
				c.Commit("count")
				pushes = append(pushes, timed(b, c.Command("push", "--quiet", "origin", "work")))
				claims = append(claims, timed(b, c.Dibs("claim", "src/a.go")))
				c.Must(0, "release", "src/a.go")
			}
			claim, push := percentile(claims, 50), percentile(pushes, 50)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(claim)/float64(push), "x-git-push")
			b.ReportMetric(rig.Milliseconds(claim), "claim-ms")
			b.ReportMetric(rig.Milliseconds(push), "push-ms")
		})
	}
}

// BenchmarkFleet has every clone claim a file of its own at the same moment,
// through git daemon, so that they contend only for the ref.
func BenchmarkFleet(b *testing.B) {
	for _, size := range []int{2, 8, 32} {
		for _, delay := range []time.Duration{0, 50 * time.Millisecond} {
			b.Run(fmt.Sprintf("clones=%d/delay=%s", size, delay), func(b *testing.B) {
				remote := newRemote(b)
				s := daemon(b, remote)
				url, clones := delayed(b, s, delay), make([]*rig.Repo, size)
				for i := range clones {
					clones[i] = clone(remote, fmt.Sprint("clone", i), s.url(s.addr))
					clones[i].Must(0, "share", "origin")
					clones[i].Git("remote", "set-url", "origin", url)
				}
				var all []time.Duration
				for b.Loop() {
					times := make([]time.Duration, size)
					var claims sync.WaitGroup
					for i, c := range clones {
						claims.Go(func() { times[i] = timed(b, c.Dibs("claim", fmt.Sprintf("file%d.go", len(all)+i))) })
					}
					claims.Wait()
					all = append(all, times...)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(float64(len(all))/b.Elapsed().Seconds(), "claims/s")
				b.ReportMetric(rig.Milliseconds(percentile(all, 50)), "p50-ms")
				b.ReportMetric(rig.Milliseconds(percentile(all, 99)), "p99-ms")
				b.ReportMetric(rig.Milliseconds(slices.Max(all)), "max-ms")
			})
		}
	}
}
