package board

import (
	"context"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/state"
)

// Sharing is how a clone shares its leases.
type Sharing struct {
	Remote string `json:"remote"` // "" if it does not
	Ref    string `json:"ref"`
	Clone  string `json:"clone"` // the id in its derived names
	// Unpushed counts the events that the remote has yet to get.
	Unpushed int       `json:"unpushed"`
	SyncedAt time.Time `json:"synced_at,omitzero"`
}

// Sharing returns the setting, without asking the remote.
func (b *Board) Sharing(ctx context.Context) (Sharing, error) {
	v, err := b.state.Read(ctx)
	if err != nil {
		return Sharing{}, err
	}
	r := b.share.Remote()
	return Sharing{Remote: r.Address().Remote, Ref: r.Address().Ref, Clone: v.Clone, Unpushed: v.Outbox.Len(), SyncedAt: r.SyncedAt()}, nil
}

// Share makes claims exclude those of every clone that shares through the same
// remote and ref, and merges this clone's state with the remote's. It changes
// nothing here unless it has proved that it can write the ref. The default ref
// is dibs.remoteRef, and a bare name means a branch.
func (b *Board) Share(ctx context.Context, remote, ref string) error {
	return b.share.Start(ctx, remote, ref)
}

// Unshare goes back to leases that only this clone sees. It sends what it can
// first, and keeps every lease and note that it knows of.
func (b *Board) Unshare(ctx context.Context) error {
	return b.share.Stop(ctx)
}

// Sync fetches the remote's state, and pushes whatever it lacks, such as word
// that this clone's work has landed.
func (b *Board) Sync(ctx context.Context) error { return b.sync(ctx, false) }

// SyncInBackground is Sync for when no one has asked. To spare the host, it pushes
// the outlines of new work only once in five minutes.
func (b *Board) SyncInBackground(ctx context.Context) error { return b.sync(ctx, true) }

func (b *Board) sync(ctx context.Context, unattended bool) error {
	// Asking git comes second, so that it keeps no claim waiting.
	return b.share.Remote().Sync(ctx, unattended, func() (bool, error) {
		published, err := b.work.PublishLandings(ctx, b.state)
		b.state.Warn(err)
		own := b.work.Own()
		v, err := b.work.WithHolds(b.state, nil).Try(ctx, func(v *state.View) {
			b.state.Warn(own.PublishAll(ctx, b.state, v, nil))
			v.OfferWork(!unattended, v.Now)
		})
		return err == nil && (published || v.Changed), err
	})
}
