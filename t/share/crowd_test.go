package share

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// BenchmarkCrowd has eight clones claim and release files of their own, without a
// break, for 20 seconds. The targets are that the slowest clone makes half the mean
// number of changes, and that a change takes at most 2.5 tries to push.
func BenchmarkCrowd(b *testing.B) {
	for _, delay := range []time.Duration{0, 50 * time.Millisecond} {
		b.Run(fmt.Sprint("delay=", delay), func(b *testing.B) {
			remote := newRemote(b)
			p := newProxy(b, daemon(b, remote).addr)
			clones := make([]*rig.Repo, 8)
			for i := range clones {
				clones[i] = clone(remote, fmt.Sprint("clone", i), server{scheme: "git"}.url(p.addr))
				clones[i].Must(0, "share", "origin")
			}
			p.set(fault{delay: delay})
			connections, pushes := p.connections.Load(), p.pushes.Load()
			changes, slowest := make([]int, len(clones)), make([]time.Duration, len(clones))
			for b.Loop() {
				var running sync.WaitGroup
				end := time.Now().Add(20 * time.Second)
				for i, c := range clones {
					running.Go(func() {
						for ; time.Now().Before(end); changes[i]++ {
							verb := []string{"claim", "release"}[changes[i]%2]
							slowest[i] = max(slowest[i], timed(b, c.Dibs(verb, fmt.Sprintf("file%d.go", i))))
						}
					})
				}
				running.Wait()
			}
			connections, pushes = p.connections.Load()-connections, p.pushes.Load()-pushes
			total := 0.0
			for _, n := range changes {
				total += float64(n)
			}
			b.Log("changes by clone:", changes)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(slices.Min(changes)*len(clones))/total, "least/mean")
			b.ReportMetric(float64(pushes)/total, "pushes/change")
			b.ReportMetric(float64(connections-pushes)/total, "fetches/change")
			b.ReportMetric(total/b.Elapsed().Seconds(), "changes/s")
			b.ReportMetric(rig.Milliseconds(slices.Max(slowest)), "max-ms")
		})
	}
}
