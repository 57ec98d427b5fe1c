package board

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/notes"
	"github.com/git-dibs/git-dibs/lease/internal/share"
	"github.com/git-dibs/git-dibs/lease/internal/state"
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
	return b.status(ctx, v)
}

func (b *Board) status(ctx context.Context, v *state.View) (Status, error) {
	book, _, err := notes.Read(ctx, b.state)
	if err != nil {
		return Status{}, err
	}
	defer b.state.Memos.See(v.Actor.Name, v.Now)
	return Status{
		You: v.Actor.Name, Agents: b.state.Agents(v), Leases: bySoonestExpiry(v.LiveLeases(v.Now)), Waiting: v.Waiting(v.Now),
		UnreadNotes: len(book.Unread(v.Actor.Name, time.Time{})), Paused: b.state.Paused(),
	}, nil
}

// current returns the ledger as fresh as a reader can have it.
func (b *Board) current(ctx context.Context) (*state.View, error) {
	b.share.Remote().Refresh(ctx, share.FreshFor)
	return b.work.WithHolds(b.state, nil).Read(ctx)
}

// A Glance is what this clone already knows of who holds what.
type Glance struct {
	You    string
	Agents []lease.Agent
	Leases []lease.Lease // soonest expiry first
}

// Glance is for callers that must leave no trace, such as a shell's completion.
// Unlike [Board.Status] it asks no remote, runs no git, and does not count
// as a sign of life.
func (b *Board) Glance(ctx context.Context) (Glance, error) {
	v, err := b.state.Read(ctx)
	if err != nil {
		return Glance{}, err
	}
	return Glance{You: v.Actor.Name, Agents: v.KnownAgents(), Leases: bySoonestExpiry(v.LiveLeases(v.Now))}, nil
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
	leases := v.LiveLeases(v.Now)
	if req.Ended {
		events, err := b.state.Events(ctx, v, 0)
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
