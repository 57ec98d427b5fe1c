package share

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// silenced returns a visitor who holds mine.go, and whose remote has stopped answering.
func silenced(t *testing.T) (*proxy, *visitor) {
	p, c := aloneBehindProxy(t)
	c.Must(0, "claim", "mine.go", "--agent", "bob")
	bob := &visitor{Repo: c, t: t}
	bob.pass(10 * time.Second)
	p.set(fault{hang: true})
	return p, bob
}

func (v *visitor) wantWarning(err error, says string) {
	v.t.Helper()
	if err != nil || !strings.Contains(v.warnings, says) {
		v.t.Errorf("want a warning of %q, got %q and %v", says, v.warnings, err)
	}
}

func (v *visitor) claim(pattern string) (provisional bool) {
	g, err := v.open(false).Claim(v.t.Context(), board.ClaimRequest{Patterns: []string{pattern}})
	rig.Check(v.t, err)
	return g.Lease.Provisional
}

func TestOnlyOneReaderWaitsForASilentRemote(t *testing.T) {
	t.Parallel()
	p, bob := silenced(t)
	_, err := bob.open(false).Check(t.Context(), "src")
	bob.wantWarning(err, "did not answer in time")

	before := p.connections.Load()
	_, err = bob.open(false).Check(t.Context(), "src")
	bob.wantWarning(err, " old: cannot reach")
	_, err = bob.open(false).Status(t.Context())
	bob.wantWarning(err, " old: cannot reach")
	_, err = bob.open(false).Release(t.Context(), board.ReleaseRequest{})
	bob.wantWarning(err, "to be sent at the next sync")
	if n := p.connections.Load() - before; n > 0 || bob.syncs != 1 {
		t.Errorf("%d more connections, and %d syncs in the background", n, bob.syncs)
	}

	bob.pass(70 * time.Second)
	_, err = bob.open(false).Status(t.Context())
	if bob.wantWarning(err, "cannot reach"); bob.syncs != 2 {
		t.Error("nothing finds out whether the remote is back")
	}
	p.set(fault{})
	if bob.claim("src") {
		t.Error("a reader's five seconds were held against a claim")
	}
}

func TestOnlyOneClaimWaitsForASilentRemote(t *testing.T) {
	t.Parallel()
	if !rig.Long() {
		t.Skip("it waits 20 seconds: set DIBS_TEST_LONG")
	}
	p, bob := silenced(t)
	before := p.connections.Load()
	if !bob.claim("one.go") || !bob.claim("two.go") || p.connections.Load() != before+1 {
		t.Errorf("two claims made %d connections", p.connections.Load()-before)
	}
	p.set(fault{})
	rig.Check(t, bob.open(false).Sync(t.Context()))
	if bob.claim("three.go") {
		t.Error("the sync did not end the outage")
	}
}

func TestAHooksDeadlineSparesOnlyHooks(t *testing.T) {
	t.Parallel()
	p, bob := silenced(t)
	ctx, cancel := context.WithTimeout(t.Context(), 1500*time.Millisecond)
	defer cancel()
	_, _ = bob.open(true).StartSession(ctx, false) // a busy machine may not get further
	if bob.wantWarning(nil, " old: cannot reach"); bob.syncs != 1 {
		t.Errorf("%d syncs in the background", bob.syncs)
	}
	p.set(fault{})
	if _, err := bob.open(false).Status(t.Context()); err != nil || strings.Contains(bob.warnings, "it failed") {
		t.Errorf("a command did not try: %s%v", bob.warnings, err)
	}
}

func TestASyncInTheBackgroundOutlastsAShortHang(t *testing.T) {
	t.Parallel()
	if !rig.Long() {
		t.Skip("it waits 25 seconds: set DIBS_TEST_LONG")
	}
	p, bob := silenced(t)
	_, err := bob.open(false).Check(t.Context(), "src")
	bob.wantWarning(err, "did not answer in time")
	_, err = bob.open(false).Release(t.Context(), board.ReleaseRequest{})
	bob.wantWarning(err, "to be sent at the next sync")
	before := p.connections.Load()
	p.choose(func() fault { return fault{hang: p.connections.Load() == before+1} })
	rig.Check(t, bob.open(false).SyncInBackground(t.Context()))
}
