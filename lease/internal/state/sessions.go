package state

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

// sameMoment is how long the sessions of one read stand for those of the next.
const sameMoment = 100 * time.Millisecond

// Sessions keeps the sessions of a store's last read. A hook asks for them several
// times, and each read costs as much as there are leases. A nil Sessions keeps nothing.
type Sessions struct{ last atomic.Pointer[View] }

// KeepSessions starts to keep the sessions of each read of s.
func (s *Store) KeepSessions() *Sessions {
	kept := new(Sessions)
	s.steps = append(s.steps, func(_ context.Context, v *View) {
		l := new(ledger.Ledger)
		for _, session := range v.Sessions {
			l.Sessions = append(l.Sessions, new(*session))
		}
		kept.last.Store(&View{Ledger: l, Actor: v.Actor, Now: v.Now, blob: v.blob})
	})
	return kept
}

// Read is [Store.Read] for a caller that looks only at the sessions and the actor, and
// changes nothing. The view may have no leases.
func (kept *Sessions) Read(ctx context.Context, s *Store) (*View, error) {
	if kept == nil {
		return s.Read(ctx)
	}
	if v := kept.last.Load(); v != nil && s.Now().Sub(v.Now).Abs() < sameMoment {
		if blob, err := s.Refs.Resolve(ctx, LeasesRef); err == nil && blob == v.blob {
			return v, nil
		}
	}
	return s.Read(ctx)
}
