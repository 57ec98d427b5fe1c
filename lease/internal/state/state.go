// Package state reads the ledger from its ref, and stores what a decision has made
// of it. It takes the writers' lock, keeps the index, and applies expiry.
package state

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/identity"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/paths"
	"github.com/git-dibs/git-dibs/refstore"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// LeasesRef is the name of the ledger's ref under refs/dibs/.
const LeasesRef = "leases"

// A Store is one caller's way to the ledger. The packages above this one also take
// the repository, the clock and the way to warn from it.
type Store struct {
	Repo   *gitrepo.Repo
	Refs   *refstore.Store
	Paths  *paths.Resolver
	Memos  memo.Folder
	Caller ledger.Caller
	Cache  *Cache // may be nil
	Link   Link   // may be nil

	Now          func() time.Time
	Warn         func(error)         // it ignores nil
	Observe      func([]lease.Event) // is told of the events that an update has stored
	LockPatience time.Duration       // how long to wait for the writers' lock

	// MemosOf returns the memos to keep for as long as a session lives. It may be nil.
	MemosOf func(*Store, *ledger.Session) []memo.File

	steps []func(context.Context, *View)
}

// A Link keeps a ledger in line with the clone's setting for sharing.
type Link interface {
	// Follow is called with each ledger that has been read.
	Follow(*ledger.Ledger)
	// Join is called under the writers' lock, before each decision. It reports whether
	// it has changed the view in a way that must be stored, whatever is decided.
	Join(context.Context, *View) (mustStore bool, _ error)
}

// A View is the ledger at one moment, less what has expired by then.
type View struct {
	*ledger.Ledger
	Actor ledger.Actor
	Now   time.Time
	// Writer stores refs under the writers' lock. It is nil unless the view is being updated.
	Writer *Writer

	blob      refstore.ID
	clockStep time.Duration
	missing   []func() // find the facts that the decision lacked
}

// With returns a store that passes each view to step first, in reads and updates alike.
func (s *Store) With(step func(context.Context, *View)) *Store {
	with := *s
	with.steps = append(slices.Clip(s.steps), step)
	return &with
}

// Read returns the current ledger. It takes no lock.
func (s *Store) Read(ctx context.Context) (*View, error) {
	v, err := s.read(ctx)
	if err == nil {
		s.prepare(ctx, v)
	}
	return v, err
}

func (s *Store) prepare(ctx context.Context, v *View) {
	for _, step := range s.steps {
		step(ctx, v)
	}
}

func (s *Store) read(ctx context.Context) (*View, error) {
	l, blob, err := s.load(ctx)
	if err != nil {
		return nil, Unreadable(LeasesRef, err)
	}
	v := &View{Ledger: l, Now: s.Now(), blob: blob}
	if s.Link != nil {
		s.Link.Follow(l)
	}
	s.followClock(v)
	l.Expire(ledger.Liveness{Gone: identity.Process.Gone, Resting: s.resting, Waiting: s.Memos.Waiting, Running: s.running}, v.Now)
	s.followWorktrees(v)
	v.Actor = l.Identify(s.Caller)
	return v, nil
}

func (s *Store) resting(client string, p identity.Process) time.Time {
	return identity.RestingSince(client, p, s.Repo.Getenv)
}

// load decodes the ledger's blob, by way of its index if there is one.
func (s *Store) load(ctx context.Context) (*ledger.Ledger, refstore.ID, error) {
	id, err := s.Refs.Resolve(ctx, LeasesRef)
	if err != nil || id == "" {
		return new(ledger.Ledger), "", err
	}
	if l, ok := s.Cache.open(s.index(id), id); ok {
		return l, id, nil
	}
	blob, err := s.Refs.Read(ctx, LeasesRef)
	if err != nil || blob.ID == "" {
		return new(ledger.Ledger), "", err
	}
	l, err := ledger.Decode(blob.Data)
	if err != nil {
		return nil, "", err
	}
	s.keepIndex(l, blob.ID)
	return l, blob.ID, nil
}

// Unreadable explains why a ref under refs/dibs/ cannot be read.
func Unreadable(name string, err error) error {
	if _, newer := errors.AsType[*lease.VersionError](err); newer {
		return fmt.Errorf("cannot read refs/dibs/%s: %w", name, err)
	}
	return fmt.Errorf("cannot read refs/dibs/%s: %w; run 'git dibs doctor'", name, err)
}

// Paused reports whether the caller's worktree is paused.
func (s *Store) Paused() bool { return memo.Paused(s.Repo.Worktree, s.Now()) }
