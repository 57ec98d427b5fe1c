// Package statetest builds stores in scratch repositories, for the tests of package
// state and of the packages above it.
package statetest

import (
	"slices"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/identity"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/paths"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/refstore"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

// Open returns an agent's store in a checkout. Its clock stands still, and a
// warning fails the test.
func Open(t *testing.T, r *gittest.Repo, agent string) *state.Store {
	t.Helper()
	repo, err := gitrepo.Find(r.Dir, r.Env)
	Check(t, err)
	refs, err := refstore.Open(repo)
	Check(t, err)
	s := &state.Store{
		Repo: repo, Refs: refs, Paths: paths.New(repo, r.Dir), Memos: memo.Of(repo),
		LockPatience: time.Minute,
		Now:          func() time.Time { return time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC) },
		Warn: func(err error) {
			if err != nil {
				t.Errorf("%s was warned: %v", agent, err)
			}
		},
	}
	s.Caller = ledger.Caller{
		Place: s.Paths.Place(t.Context(), repo.Worktree), Name: agent,
		Process:   func(string) identity.Process { return identity.Process{} },
		Ancestors: func() []identity.Process { return nil },
	}
	return s
}

// Advance moves a store's clock on.
func Advance(s *state.Store, d time.Duration) {
	now := s.Now().Add(d)
	s.Now = func() time.Time { return now }
}

// Request returns a claim of a glob for an hour.
func Request(glob string) ledger.Claim {
	return ledger.Claim{Patterns: []pattern.Pattern{pattern.MustParse(glob)}, TTL: time.Hour, Fixed: true}
}

// Claim stores a lease on a glob for an hour, and fails the test if it is denied.
func Claim(t *testing.T, s *state.Store, glob string) {
	t.Helper()
	Check(t, s.Change(t.Context(), func(v *state.View) error {
		_, conflicts, err := v.Claim(v.Actor, Request(glob), v.Now)
		if len(conflicts) > 0 {
			t.Errorf("%s was denied %s", v.Actor.Name, glob)
		}
		return err
	}))
}

// Read returns the current ledger.
func Read(t *testing.T, s *state.Store) *state.View {
	t.Helper()
	v, err := s.Read(t.Context())
	Check(t, err)
	return v
}

// Held returns an entry such as "alice docs/**" for each pattern of each live lease.
func Held(t *testing.T, s *state.Store) (held []string) {
	t.Helper()
	for _, r := range Read(t, s).Leases.All() {
		for _, p := range r.Patterns {
			held = append(held, r.Agent+" "+p)
		}
	}
	return held
}

// Check stops the test if err is not nil.
func Check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Want fails the test unless got has just the wanted items, in any order.
func Want(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("got %q, want %q", got, want)
	}
}
