package board

import (
	"cmp"
	"context"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/state"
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
	b.share.Remote().Refresh(ctx, 0)
	r := Renewal{Lost: []lease.Lease{}}
	err := b.state.Change(ctx, func(v *state.View) error {
		terms := ledger.Renewal{TTL: cmp.Or(req.TTL, b.settings.TTL), Fixed: req.TTL != 0, ID: req.ID}
		r.Renewed, r.Losses = v.Renew(v.Actor, terms, v.Now)
		return nil
	})
	if err == nil && b.share.Remote().Push(ctx) {
		err = b.reviseRenewal(ctx, &r, req.ID)
	}
	if err != nil {
		return Renewal{}, err
	}
	for _, loss := range r.Losses {
		r.Lost = append(r.Lost, loss.Lease)
	}
	return r, nil
}

// reviseRenewal takes in what the push has shown: another machine may have won a lease.
func (b *Board) reviseRenewal(ctx context.Context, r *Renewal, id string) error {
	var lost []lease.Loss
	v, err := b.state.Try(ctx, func(v *state.View) { lost = v.TakeLosses(v.Actor, id, v.Now) })
	if err != nil {
		return err
	}
	kept := []lease.Lease{}
	for _, l := range r.Renewed {
		if current, live := v.Lease(l.ID, v.Now); live {
			kept = append(kept, current)
		}
	}
	r.Renewed, r.Losses = kept, append(r.Losses, lost...)
	return nil
}
