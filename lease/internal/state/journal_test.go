package state_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/state/statetest"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

func wantNext(t *testing.T, f *state.Follower, s *state.Store, want ...string) {
	t.Helper()
	events, restarted, err := f.Next(t.Context(), s, statetest.Read(t, s))
	statetest.Check(t, err)
	var got []string
	if restarted {
		got = append(got, "restarted")
	}
	for _, e := range events {
		got = append(got, fmt.Sprint(e.Kind, " ", e.Details.Lease.Patterns[0]))
	}
	if !slices.Equal(got, want) {
		t.Errorf("with a backlog of %d: got %q, want %q", f.Backlog, got, want)
	}
}

func TestAFollowerReturnsItsBacklogAndThenEachEventOnce(t *testing.T) {
	t.Parallel()
	both := []string{"claim a", "claim b"}
	for backlog, want := range map[int][]string{-1: both, 0: nil, 1: {"claim b"}, 5: both} {
		s, f := statetest.Open(t, gittest.New(t), "alice"), &state.Follower{Backlog: backlog}
		statetest.Claim(t, s, "a")
		statetest.Claim(t, s, "b")
		wantNext(t, f, s, want...)
		wantNext(t, f, s)
		statetest.Claim(t, s, "c")
		wantNext(t, f, s, "claim c")
	}
}

func TestAFollowerReturnsAnExpiryOnlyOnceItIsStored(t *testing.T) {
	t.Parallel()
	s, f := statetest.Open(t, gittest.New(t), "alice"), &state.Follower{Backlog: -1}
	statetest.Claim(t, s, "a")
	statetest.Advance(s, 2*time.Hour)
	wantNext(t, f, s, "claim a")
	_, err := s.StoreExpiries(t.Context())
	statetest.Check(t, err)
	wantNext(t, f, s, "expire a")
	wantNext(t, f, s)
}

func TestAFollowerStartsAgainWhenTheRefIsDeleted(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	s, f := statetest.Open(t, r, "alice"), new(state.Follower)
	statetest.Claim(t, s, "a")
	statetest.Claim(t, s, "b")
	wantNext(t, f, s)
	r.Git("update-ref", "-d", "refs/dibs/leases")
	statetest.Claim(t, s, "c")
	wantNext(t, f, s, "restarted", "claim c")
	wantNext(t, f, s)
}
