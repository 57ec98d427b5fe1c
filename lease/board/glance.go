package board

import (
	"context"

	"github.com/git-dibs/git-dibs/lease"
)

// A Glance is what this clone already knows of who holds what.
type Glance struct {
	You    string
	Agents []lease.Agent
	Leases []lease.Lease // soonest expiry first
}

// Glance is for callers that must leave no trace, such as a shell's completion.
// Unlike [Board.Status] it asks no remote, settles nothing, and does not count
// as a sign of life.
func (b *Board) Glance(ctx context.Context) (Glance, error) {
	v, err := b.read(ctx)
	if err != nil {
		return Glance{}, err
	}
	return Glance{You: v.actor.Name, Agents: v.Agents(), Leases: bySoonestExpiry(v.Leases(v.now))}, nil
}
