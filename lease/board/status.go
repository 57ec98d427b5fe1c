package board

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

// Status is who is about, and what they hold.
type Status struct {
	You         string        `json:"you"`
	Agents      []lease.Agent `json:"agents"`
	Leases      []lease.Lease `json:"leases"`  // soonest expiry first
	Waiting     []lease.Lease `json:"waiting"` // first come, first
	UnreadNotes int           `json:"unread_notes"`
	Paused      bool          `json:"paused"`
}

// Status returns the agents, leases and waiters. It marks no note as read.
func (b *Board) Status(ctx context.Context) (Status, error) {
	v, err := b.current(ctx)
	if err != nil {
		return Status{}, err
	}
	book, _, err := b.notebook(ctx)
	if err != nil {
		return Status{}, err
	}
	s := Status{
		You: v.actor.Name, Agents: v.Agents(), Leases: bySoonestExpiry(v.Leases(v.now)), Waiting: v.Waiting(v.now),
		UnreadNotes: len(book.Unread(v.actor.Name, time.Time{})), Paused: b.paused(b.repo.Worktree),
	}
	for i, a := range s.Agents {
		if beat := b.memory.touched(seen, a.Name); beat.After(a.LastSeen) {
			s.Agents[i].LastSeen = beat
		}
	}
	b.memory.touch(seen, v.actor.Name, v.now)
	return s, nil
}

// current returns the ledger as fresh as a reader can have it.
func (b *Board) current(ctx context.Context) (*view, error) {
	b.refresh(ctx, freshFor)
	v, err := b.read(ctx)
	if err == nil {
		b.settleHolds(ctx, v, nil)
	}
	return v, err
}

// A ListRequest chooses leases.
type ListRequest struct {
	Ended  bool   // add those that have ended, as far back as the journal goes
	Holder string // only this agent's
}

// List returns leases, soonest expiry first.
func (b *Board) List(ctx context.Context, req ListRequest) ([]lease.Lease, error) {
	v, err := b.current(ctx)
	if err != nil {
		return nil, err
	}
	leases := v.Leases(v.now)
	if req.Ended {
		events, err := b.events(ctx, v, 0)
		if err != nil {
			return nil, err
		}
		for _, e := range events {
			if (e.Kind == lease.EventRelease || e.Kind == lease.EventExpire) && e.Details.Lease != nil {
				leases = append(leases, *e.Details.Lease)
			}
		}
	}
	return bySoonestExpiry(slices.DeleteFunc(leases, func(l lease.Lease) bool {
		return req.Holder != "" && l.Agent != req.Holder
	})), nil
}

func bySoonestExpiry(leases []lease.Lease) []lease.Lease {
	slices.SortFunc(leases, func(a, b lease.Lease) int {
		return cmp.Or(a.ExpiresAt.Compare(b.ExpiresAt), cmp.Compare(a.ID, b.ID))
	})
	return leases
}
