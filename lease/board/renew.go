package board

import (
	"cmp"
	"context"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

// A RenewRequest asks for more time.
type RenewRequest struct {
	// TTL is how long the leases should last from now. The default is dibs.ttl,
	// or a lease's own term if that is longer. No lease is ever shortened.
	TTL time.Duration
	// ID names one lease. The default is all of the agent's explicit leases.
	ID string
}

// A Renewal answers a renewal.
type Renewal struct {
	Renewed []lease.Lease `json:"renewed"`
	// Lost are the leases that others have taken or forced away since the last renewal.
	Lost []lease.Lease `json:"lost"`
	// Losses say what became of each of Lost.
	Losses []lease.Loss `json:"losses,omitempty"`
}

// Renew extends the agent's leases. One that has expired stays expired.
func (b *Board) Renew(ctx context.Context, req RenewRequest) (Renewal, error) {
	if err := ledger.CheckTTL(req.TTL); err != nil {
		return Renewal{}, err
	}
	b.refresh(ctx, 0)
	r := Renewal{Lost: []lease.Lease{}}
	err := b.change(ctx, func(v *view) error {
		terms := ledger.Renewal{TTL: cmp.Or(req.TTL, b.settings.TTL), Fixed: req.TTL != 0, ID: req.ID}
		r.Renewed, r.Losses = v.Renew(v.actor, terms, v.now)
		return nil
	})
	if err != nil {
		return Renewal{}, err
	}
	if b.shared() {
		b.push(ctx)
		if err := b.reconsider(ctx, &r, req.ID); err != nil {
			return Renewal{}, err
		}
	}
	for _, loss := range r.Losses {
		r.Lost = append(r.Lost, loss.Lease)
	}
	return r, nil
}

// reconsider brings a renewal up to date with how its push went.
func (b *Board) reconsider(ctx context.Context, r *Renewal, id string) error {
	lost, _, err := try(ctx, b, func(v *view) ([]lease.Loss, error) {
		var kept []lease.Lease
		for _, l := range r.Renewed {
			if current, live := v.Lease(l.ID, v.now); live {
				kept = append(kept, current)
			}
		}
		r.Renewed = orEmpty(kept)
		return v.SettleLosses(v.actor, id, v.now), nil
	})
	r.Losses = append(r.Losses, lost...)
	return err
}
