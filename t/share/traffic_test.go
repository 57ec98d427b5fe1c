package share

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// A visitor is bob, in a clone whose clock the test moves on.
type visitor struct {
	*rig.Repo
	t        *testing.T
	skew     atomic.Int64
	warnings string
	syncs    int // those that were left to the background
}

func (v *visitor) pass(d time.Duration) { v.skew.Add(int64(d)) }

func (v *visitor) open(hook bool) *board.Board {
	v.warnings = ""
	b, err := board.Open(v.t.Context(), board.Options{
		Dir: v.Dir, Env: v.Env, Agent: "bob", Hook: hook,
		Now:       func() time.Time { return time.Now().Add(time.Duration(v.skew.Load())) },
		Warn:      func(err error) { v.warnings += err.Error() + "\n" },
		SyncLater: func(*board.Board) { v.syncs++ },
	})
	rig.Check(v.t, err)
	return b
}

// news is what a hook asks for at each call of a tool. It then runs any sync that the hook has asked for.
func (v *visitor) news() {
	before := v.syncs
	_, err := v.open(true).News(v.t.Context())
	if rig.Check(v.t, err); v.syncs > before {
		rig.Check(v.t, v.open(false).Sync(v.t.Context()))
	}
}

func TestAnAgentThatOnlyReadsFetchesOnceAMinute(t *testing.T) {
	t.Parallel()
	p, c := aloneBehindProxy(t)
	bob, start := &visitor{Repo: c, t: t}, time.Now()
	before, pushes := p.connections.Load(), p.pushes.Load()
	for range 25 {
		bob.pass(6 * time.Second)
		bob.news()
	}
	minutes := (150*time.Second + time.Since(start)).Minutes()
	if n := p.connections.Load() - before; n < 2 || float64(n) > minutes+1 || p.pushes.Load() != pushes {
		t.Errorf("%d connections in %.1f minutes, of which %d pushed", n, minutes, p.pushes.Load()-pushes)
	}
}

func TestHooksRenewAnAgentsLeasesInOnePush(t *testing.T) {
	t.Parallel()
	p, c := aloneBehindProxy(t)
	bob := &visitor{Repo: c, t: t}
	for i := range 3 {
		_, err := bob.open(false).Claim(t.Context(), board.ClaimRequest{Patterns: []string{fmt.Sprint("file", i)}})
		rig.Check(t, err)
		bob.pass(4 * time.Minute)
	}
	before := p.pushes.Load()
	for range 3 {
		bob.pass(4 * time.Minute)
		bob.news()
	}
	if n := p.pushes.Load() - before; n != 1 {
		t.Errorf("%d pushes", n)
	}
}

func TestCommitsShareAPush(t *testing.T) {
	t.Parallel()
	_, c := aloneBehindProxy(t)
	bob, head := &visitor{Repo: c, t: t}, c.Git("rev-parse", "HEAD")
	for _, want := range []int{1, 2} {
		for range 3 {
			_, err := bob.open(true).RecordCommit(t.Context(), head, []string{"src/a.go"})
			rig.Check(t, err)
		}
		if bob.pass(time.Minute); bob.syncs != want {
			t.Errorf("%d syncs in minute %d", bob.syncs, want)
		}
	}
}

func TestAWaiterKeepsItsPlaceWithoutPushes(t *testing.T) {
	t.Parallel()
	p, c, other := behindProxy(t)
	other.Must(0, "claim", "src/a.go", "--agent", "alice", "--ttl", "2h")
	c.Must(0, "sync")
	bob, before := &visitor{Repo: c, t: t}, p.pushes.Load()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	// The last step is past the half hour for which a silent machine is trusted.
	steps, pushes := []time.Duration{10 * time.Minute, 10 * time.Minute, 11 * time.Minute}, []int32{}
	_, err := bob.open(false).Claim(ctx, board.ClaimRequest{Patterns: []string{"src"}, Wait: board.Forever, Waiting: func([]lease.Conflict) {
		pushes = append(pushes, p.pushes.Load()-before)
		skew := time.Duration(bob.skew.Load())
		carol := open(t, other, "carol", &skew)
		rig.Check(t, carol.Sync(ctx))
		if report, err := carol.Check(ctx, "src/b.go"); err != nil || report.Free {
			t.Errorf("after %s, bob has lost his place: %v", skew, err)
		}
		if len(steps) == 0 {
			stop()
			return
		}
		bob.pass(steps[0])
		steps = steps[1:]
	}})
	if got := fmt.Sprint(pushes); got != "[1 1 1 2]" {
		t.Errorf("the pushes added up to %s: %v", got, err)
	}
}

func TestAWaiterThatDiesLeavesTheQueue(t *testing.T) {
	t.Parallel()
	remote, a, b := pair(t)
	a.Must(0, "claim", "src/a.go", "--agent", "alice")
	waiter := b.Dibs("claim", "src", "--wait", "--agent", "bob")
	rig.Check(t, waiter.Start())
	rig.Eventually(t, "bob queues", func() bool { return queued(remote) })
	rig.Check(t, waiter.Process.Kill())
	_ = waiter.Wait()
	a.Must(0, "release", "--agent", "alice")

	skew := 16 * time.Second
	if report, err := open(t, a, "carol", &skew).Check(t.Context(), "src/b.go"); err != nil || !report.Free {
		t.Errorf("a waiter that missed its turn still counts: %+v, %v", report, err)
	}
	if b.Must(0, "sync"); queued(remote) {
		t.Error("its own clone did not take it out")
	}
}

func queued(remote *rig.Repo) bool {
	return strings.Contains(remote.Git("cat-file", "-p", sharedRef+":leases"), `"waiters"`)
}
