package share

import (
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/state/statetest"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

func linkOf(t *testing.T, r *gittest.Repo, agent string) *Link {
	t.Helper()
	s := statetest.Open(t, r, agent)
	config, err := s.Repo.Config()
	statetest.Check(t, err)
	return Open(s, Configured(config), Options{})
}

func TestALinkFollowsASettingThatChangedAfterItWasOpened(t *testing.T) {
	t.Parallel()
	r, remote := gittest.New(t), gittest.New(t, "--bare")
	early := linkOf(t, r, "alice")
	statetest.Check(t, linkOf(t, r, "bob").Start(t.Context(), remote.Dir, ""))
	statetest.Claim(t, early.state, "a.go")
	if got := statetest.Read(t, early.state).Target(); got != remote.Dir+" "+defaultRef {
		t.Errorf("after Start the ledger is linked to %q", got)
	}
	statetest.Check(t, linkOf(t, r, "bob").Stop(t.Context()))
	statetest.Claim(t, early.state, "b.go")
	if got := statetest.Read(t, early.state).Target(); got != "" {
		t.Errorf("after Stop the ledger is linked to %q", got)
	}
}

func TestTheFirstJoinIsStoredEvenIfTheDecisionFails(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Git("config", "dibs.remote", "origin")
	l := linkOf(t, r, "")
	var name string
	err := l.state.Change(t.Context(), func(v *state.View) error {
		name = v.Actor.Name
		return errMoved
	})
	if clone := statetest.Read(t, l.state).Clone; err == nil || clone == "" || name != "main@"+clone {
		t.Errorf("%s decided, the stored id is %q, and the error is %v", name, clone, err)
	}
}

func TestAClaimOnAnOldCopyLosesToAnotherClone(t *testing.T) {
	t.Parallel()
	remote := gittest.New(t, "--bare")
	alice, bob := linkOf(t, gittest.New(t), "alice"), linkOf(t, gittest.New(t), "bob")
	for _, l := range []*Link{alice, bob} {
		statetest.Check(t, l.Start(t.Context(), remote.Dir, ""))
	}
	c := Claim{Claim: statetest.Request("a.go")}
	if a, err := alice.Claim(t.Context(), alice.state, c, func() {}); err != nil || a.Lease == nil || a.Lease.Provisional {
		t.Fatalf("alice got %+v, %v; want a confirmed lease", a.Lease, err)
	}
	if a, err := bob.Claim(t.Context(), bob.state, c, func() {}); err != nil || a.Lease != nil || len(a.Conflicts) != 1 {
		t.Errorf("bob got %+v, %v, %v; want a denial", a.Lease, a.Conflicts, err)
	}
	statetest.Want(t, statetest.Held(t, bob.state), "alice a.go")
}

func TestAClaimThatRunsOutWhileTheRemoteFailsIsDecidedOnce(t *testing.T) {
	t.Parallel()
	for _, deny := range []bool{false, true} {
		r := gittest.New(t)
		r.Git("config", "dibs.remote", r.Dir+"/missing.git")
		l := linkOf(t, r, "alice")
		l.state.Warn = func(error) {}
		// Time passes as soon as the claim has been stored, before the push.
		grants := 0
		l.state.Observe = func(events []lease.Event) {
			if events[len(events)-1].Kind == lease.EventClaim {
				grants++
				statetest.Advance(l.state, 2*time.Hour)
			}
		}
		a, err := l.Claim(t.Context(), l.state, Claim{statetest.Request("a.go"), deny}, func() {})
		if err != nil || grants != 1 || a.Offline != deny || (a.Lease == nil) != deny {
			t.Errorf("with DenyOffline %v: got %+v, %v after %d grants", deny, a, err, grants)
		}
	}
}

func TestAnAddressMayNotNameAClonesOwnRefs(t *testing.T) {
	t.Parallel()
	repo := statetest.Open(t, gittest.New(t), "alice").Repo
	for to, want := range map[Address]bool{
		{"origin", defaultRef}:           true,
		{"origin", "refs/dibs/leases2"}:  true,
		{"origin", "refs/dibs/leases"}:   false,
		{"origin", "refs/dibs/notes/x"}:  false,
		{"origin", "refs/heads/a..b"}:    false,
		{"--upload-pack=no", defaultRef}: false,
	} {
		if err := to.check(t.Context(), repo); (err == nil) != want {
			t.Errorf("%v: got %v", to, err)
		}
	}
}
