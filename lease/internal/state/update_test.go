package state_test

import (
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/state/statetest"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

func claim(v *state.View, glob string) error {
	_, _, err := v.Claim(v.Actor, statetest.Request(glob), v.Now)
	return err
}

func TestAFactIsFoundOutsideTheLockAndTheDecisionIsMadeAgain(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	alice, bob := statetest.Open(t, r, "alice"), statetest.Open(t, r, "bob")
	var observed []string
	alice.Observe = func(events []lease.Event) {
		for _, e := range events {
			observed = append(observed, e.Details.Lease.Patterns...)
		}
	}
	facts, finds := state.Facts[string, string]{}, 0
	find := func() string {
		finds++
		statetest.Claim(t, bob, "b") // needs the lock
		return "known"
	}
	leasesSeen, err := state.Update(t.Context(), alice, func(v *state.View) (int, error) {
		facts.Get(v, "key", find)
		return v.Leases.Len(), claim(v, "a-"+facts.Get(v, "key", find))
	})
	statetest.Check(t, err)
	if finds != 1 || leasesSeen != 1 {
		t.Errorf("the fact was found %d times, and the last decision saw %d leases; want 1 and 1", finds, leasesSeen)
	}
	statetest.Want(t, statetest.Held(t, alice), "alice a-known", "bob b")
	statetest.Want(t, observed, "a-known")
}

func TestAnErrorThatCameOfAMissingFactIsThrownAway(t *testing.T) {
	t.Parallel()
	facts := state.Facts[string, bool]{}
	statetest.Check(t, statetest.Open(t, gittest.New(t), "alice").Change(t.Context(), func(v *state.View) error {
		if !facts.Get(v, "key", func() bool { return true }) {
			return errors.New("the decision lacked its fact")
		}
		return nil
	}))
}

func TestAViewThatIsNotBeingUpdatedFindsAFactAtOnce(t *testing.T) {
	t.Parallel()
	s := statetest.Open(t, gittest.New(t), "alice")
	updated, err := s.StoreExpiries(t.Context())
	statetest.Check(t, err)
	for name, v := range map[string]*state.View{"read": statetest.Read(t, s), "updated": updated} {
		if !(state.Facts[string, bool]{}).Get(v, "key", func() bool { return true }) {
			t.Errorf("a view that was %s got the zero value", name)
		}
	}
}

func TestAFailedDecisionStoresNothing(t *testing.T) {
	t.Parallel()
	s, failure := statetest.Open(t, gittest.New(t), "alice"), errors.New("no")
	s.Cache = new(state.Cache)
	statetest.Claim(t, s, "a")
	err := s.Change(t.Context(), func(v *state.View) error { return errors.Join(claim(v, "b"), failure) })
	if !errors.Is(err, failure) {
		t.Errorf("got %v, want the decision's error", err)
	}
	statetest.Want(t, statetest.Held(t, s), "alice a")
}

func TestADecisionIsMadeAgainIfGitMovedTheRef(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	s, moved := statetest.Open(t, r, "alice"), false
	statetest.Claim(t, s, "a")
	statetest.Check(t, s.Change(t.Context(), func(v *state.View) error {
		if !moved {
			moved = true
			r.Git("update-ref", "-d", "refs/dibs/leases")
		}
		return claim(v, "b")
	}))
	statetest.Want(t, statetest.Held(t, s), "alice b")
}

func TestTryTakesTheLockOnlyToStore(t *testing.T) {
	t.Parallel()
	s := statetest.Open(t, gittest.New(t), "alice")
	for _, changes := range []bool{false, true} {
		locked := false
		v, err := s.Try(t.Context(), func(v *state.View) { locked, v.Changed = v.Writer != nil, changes })
		statetest.Check(t, err)
		if locked != changes || v.Changed != changes {
			t.Errorf("with a change: %v; locked: %v; stored: %v", changes, locked, v.Changed)
		}
	}
}

func TestASlowDecisionLetsOthersWriteAndIsMadeAgain(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	alice, bob := statetest.Open(t, r, "alice"), statetest.Open(t, r, "bob")
	var once sync.Once
	statetest.Check(t, alice.Change(t.Context(), func(v *state.View) error {
		once.Do(func() { statetest.Claim(t, bob, "a") }) // which waits for alice's turn to end
		return errors.Join(claim(v, "a"), claim(v, "b"))
	}))
	statetest.Want(t, statetest.Held(t, alice), "bob a", "alice b")
}

func TestADecisionThatIsAlwaysOvertakenFails(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	alice, bob := statetest.Open(t, r, "alice"), statetest.Open(t, r, "bob")
	alice.LockPatience = 300 * time.Millisecond
	err := alice.Change(t.Context(), func(v *state.View) error {
		statetest.Claim(t, bob, "b")
		return claim(v, "a")
	})
	if err == nil {
		t.Error("a stale decision was taken for stored")
	}
	statetest.Want(t, statetest.Held(t, alice), "bob b")
}
