package queue

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/share"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/state/statetest"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

// behindAlice returns bob's waiter for a file that alice holds, and alice's store.
func behindAlice(t *testing.T) (*Waiter, *state.Store) {
	t.Helper()
	r := gittest.New(t)
	alice, bob := statetest.Open(t, r, "alice"), statetest.Open(t, r, "bob")
	statetest.Claim(t, alice, "a.go")
	link := share.Open(bob, share.Address{}, share.Options{})
	return &Waiter{
		State: bob, Share: link, Work: &work.Finder{Repo: bob.Repo, Now: bob.Now}, Claim: statetest.Request("a.go"),
		Ask: func(ctx context.Context, c ledger.Claim) ([]lease.Conflict, error) {
			a, err := link.Claim(ctx, bob, share.Claim{Claim: c}, func() {})
			return a.Conflicts, err
		},
	}, alice
}

func wantEvents(t *testing.T, s *state.Store, want ...string) {
	t.Helper()
	v := statetest.Read(t, s)
	events, err := s.Events(t.Context(), v, 0)
	statetest.Check(t, err)
	var got []string
	for _, e := range events {
		got = append(got, e.Agent+" "+string(e.Kind))
	}
	if statetest.Want(t, got, want...); len(v.Waiters) > 0 {
		t.Error("the waiter is still in the queue")
	}
}

func TestAWaiterThatRunsOutOfPatienceIsDenied(t *testing.T) {
	t.Parallel()
	w, alice := behindAlice(t)
	if conflicts, err := w.Wait(t.Context(), 0); err != nil || len(conflicts) != 1 {
		t.Errorf("got %v, %v; want alice's lease", conflicts, err)
	}
	wantEvents(t, alice, "alice claim", "bob wait", "bob deny")
}

func TestAWaiterThatIsInterruptedLeavesWithoutADenial(t *testing.T) {
	t.Parallel()
	w, alice := behindAlice(t)
	ctx, cancel := context.WithCancelCause(t.Context())
	interrupt := errors.New("interrupt")
	w.Waiting = func([]lease.Conflict) { cancel(interrupt) }
	if _, err := w.Wait(ctx, time.Minute); !errors.Is(err, interrupt) {
		t.Errorf("got %v, want the context's cause", err)
	}
	wantEvents(t, alice, "alice claim", "bob wait")
}

func TestAWaiterGetsItsPlaceBackAfterThePrivateFolderIsDeleted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open lock cannot be deleted there")
	}
	t.Parallel()
	w, alice := behindAlice(t)
	deleted := false
	w.Waiting = func([]lease.Conflict) {
		if !deleted {
			deleted = true
			statetest.Check(t, alice.Memos.Destroy())
			statetest.Claim(t, alice, "b.go") // stores the queue without bob, and wakes him
			return
		}
		statetest.Check(t, alice.Change(t.Context(), func(v *state.View) error {
			if len(v.Waiters) != 1 {
				t.Errorf("the queue has %d waiters", len(v.Waiters))
			}
			v.Reset(v.Actor, v.Now)
			return nil
		}))
	}
	_, err := w.Wait(t.Context(), time.Minute)
	statetest.Check(t, err)
	statetest.Want(t, statetest.Held(t, alice), "bob a.go")
}
