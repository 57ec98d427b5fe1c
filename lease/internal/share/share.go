// Package share keeps a clone's ledger and notes in step with a git remote.
//
// Callers never ask whether the clone is shared. [Open] chooses a [Remote] for them,
// and that of a clone which does not share has nothing to do.
package share

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/refstore"
)

const (
	// FreshFor is how long a copy of the remote is good enough for a reader.
	FreshFor = 5 * time.Second
	// idleEvery is how often a clone uses the network when no one is waiting for that.
	idleEvery = time.Minute
)

// A Remote is where the other clones' leases are, if there are any. What it cannot
// send stays in the outbox, so most of its failures are only warnings.
type Remote interface {
	// Refresh fetches if our copy is older than maxAge, and reports whether it tried.
	Refresh(ctx context.Context, maxAge time.Duration) (tried bool)
	// RefreshIf fetches if our copy lacks something that the caller has named.
	RefreshIf(ctx context.Context, lacks func(*state.View) bool)
	// RefreshLater has an old copy refreshed in the background.
	RefreshLater()
	// Watch is called often by a caller that shows what happens. It fetches, the less
	// often the longer the remote has been quiet.
	Watch(ctx context.Context)

	// Push sends what has been written, and reports whether it tried. If so, the
	// ledger may have taken in other clones' changes.
	Push(ctx context.Context) (tried bool)
	// PushLater is Push for a caller that should not wait for the network.
	PushLater(ctx context.Context)
	// Sync fetches and pushes everything. It then calls after, and pushes again if
	// that has written something. If unattended, it tries a remote that hangs twice.
	Sync(ctx context.Context, unattended bool, after func() (wrote bool, _ error)) error

	// KeepPlace is called by a waiter about once a second. It fetches, the less often the
	// longer the wait has lasted, and pushes only if other machines lack the waiter's place.
	KeepPlace(ctx context.Context, p *Place)
	// LeaveQueue tells other machines that a waiter has left.
	LeaveQueue(ctx context.Context)

	// Diagnose looks for trouble with the remote.
	Diagnose(ctx context.Context, v *state.View) []refstore.Problem
	// SyncedAt returns when our copy was last known to be current, if ever.
	SyncedAt() time.Time
	// Address returns where the remote is.
	Address() Address

	isFinal(a *attempt, conflicts []lease.Conflict, now time.Time) bool
	confirm(ctx context.Context, a *attempt, meanwhile func()) (done bool, _ error)
	flush(ctx context.Context)
	poll(ctx context.Context, since time.Time)
}

// A Place is a waiter's place in the queue.
type Place struct {
	Ticket string
	Since  time.Time // when it began to wait
	pushed time.Time // when it last tried to push
}

// Options say how the caller may use the network.
type Options struct {
	Interactive bool   // git may ask for credentials
	Hook        bool   // the caller may wait only for HookPatience in all
	SyncLater   func() // starts a sync in the background; may be nil
}

// A Link is one caller's tie to the remote.
type Link struct {
	Options
	state        *state.Store
	remote       atomic.Pointer[Remote]
	hookDeadline func() time.Time
}

// Open chooses the remote for an address, and ties s to it.
func Open(s *state.Store, to Address, opts Options) *Link {
	l := &Link{Options: opts, state: s}
	l.hookDeadline = sync.OnceValue(func() time.Time { return time.Now().Add(HookPatience) })
	l.use(to)
	s.Link = l
	return l
}

// use is the one place that decides whether the clone is shared.
func (l *Link) use(to Address) {
	var r Remote = none{to}
	if to.Remote != "" {
		r = &gitRemote{Link: l, to: to}
	}
	l.remote.Store(&r)
}

// Remote returns the remote. It changes only if someone starts or stops sharing.
func (l *Link) Remote() Remote { return *l.remote.Load() }

// RemoteFor returns the remote that has a say in patterns, which is none if they are all of pools.
func (l *Link) RemoteFor(patterns []pattern.Pattern) Remote {
	if slices.ContainsFunc(patterns, func(p pattern.Pattern) bool { return !ledger.Pooled(p.String()) }) {
		return l.Remote()
	}
	return none{}
}

// Consult finds conflicts without writing. It refreshes an old copy of the remote
// first, and any copy before it trusts a conflict. It also returns the view that it used.
func (l *Link) Consult(ctx context.Context, s *state.Store, find func(*state.View) []lease.Conflict) ([]lease.Conflict, *state.View, error) {
	return consult(ctx, l.Remote(), s, find)
}

// ConsultOn is Consult for what stands in the way of a claim.
func (l *Link) ConsultOn(ctx context.Context, s *state.Store, c ledger.Claim) ([]lease.Conflict, *state.View, error) {
	return consult(ctx, l.RemoteFor(c.Patterns), s, obstaclesTo(c))
}

// PollOn is ConsultOn for a caller that has been asking again and again since some time.
func (l *Link) PollOn(ctx context.Context, s *state.Store, c ledger.Claim, since time.Time) ([]lease.Conflict, error) {
	l.RemoteFor(c.Patterns).poll(ctx, since)
	conflicts, _, err := consult(ctx, none{}, s, obstaclesTo(c))
	return conflicts, err
}

func obstaclesTo(c ledger.Claim) func(*state.View) []lease.Conflict {
	return func(v *state.View) []lease.Conflict { return v.Obstacles(v.Actor, c, v.Now) }
}

func consult(ctx context.Context, r Remote, s *state.Store, find func(*state.View) []lease.Conflict) ([]lease.Conflict, *state.View, error) {
	for fetched := r.Refresh(ctx, FreshFor); ; fetched = true {
		v, err := s.Read(ctx)
		if err != nil {
			return nil, nil, err
		}
		s.Memos.See(v.Actor.Name, v.Now)
		if conflicts := find(v); len(conflicts) == 0 || fetched || !r.Refresh(ctx, 0) {
			return conflicts, v, nil
		}
	}
}

// Upkeep makes a change that is seldom needed, and that no one waits to see pushed.
func (l *Link) Upkeep(ctx context.Context, decide func(*state.View)) (*state.View, error) {
	v, err := l.state.Try(ctx, decide)
	if err == nil && v.Changed && v.Unpushed() {
		l.Remote().PushLater(ctx)
	}
	return v, err
}
