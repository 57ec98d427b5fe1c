package board

import (
	"context"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/notes"
	"github.com/git-dibs/git-dibs/lease/internal/state"
)

// News is what an agent should hear without asking. Each item comes once.
type News struct {
	Losses  []lease.Loss  `json:"losses,omitempty"`
	Waiters []lease.Lease `json:"waiters,omitempty"` // who waits for the agent's leases
	Notes   []lease.Note  `json:"notes,omitempty"`
	// MoreNotes counts the unread notes that did not fit.
	MoreNotes int `json:"more_notes,omitempty"`
}

// Notices returns the news of the agent's leases, without notes. It only reads.
func (b *Board) Notices(ctx context.Context) (News, error) {
	if b.state.Paused() {
		return News{}, nil
	}
	v, err := b.state.Read(ctx)
	if err != nil {
		return News{}, err
	}
	return b.notices(v), nil
}

func (b *Board) notices(v *state.View) News {
	untold := func(key ...string) bool { return b.state.Memos.File(memo.Told, key...).First() }
	return News{
		Losses:  v.UntoldLosses(v.Actor, func(l lease.Lease) bool { return untold("loss", l.ID, strings.Join(l.Patterns, "\x00")) }, v.Now),
		Waiters: slices.DeleteFunc(v.WaitingFor(v.Actor, v.Now), func(w lease.Lease) bool { return !untold("waiter", v.Actor.Name, w.ID) }),
	}
}

// News returns the notices and a bounded number of unread notes, which it marks
// as read: the caller must show them all. As the agent is evidently active, it
// also renews its leases that are past half their term.
func (b *Board) News(ctx context.Context) (News, error) {
	return b.NewsThatFits(ctx, func(News) bool { return true })
}

// NewsThatFits is [Board.News] for a caller with little room. It adds notes, oldest
// first, for as long as fits accepts the result, and leaves the others unread.
func (b *Board) NewsThatFits(ctx context.Context, fits func(News) bool) (News, error) {
	if b.state.Paused() {
		return News{}, nil
	}
	v, err := b.share.Upkeep(ctx, func(v *state.View) { v.KeepAlive(v.Actor, v.Now) })
	if err != nil {
		return News{}, err
	}
	if b.state.Memos.See(v.Actor.Name, v.Now); v.Actor.Sub != "" {
		return News{}, nil // a sub-agent must not use up its parent's news
	}
	b.share.Remote().RefreshLater()
	news := b.notices(v)
	news.Notes, news.MoreNotes, err = notes.Deliver(ctx, b.state, v, func(next []lease.Note, more int) bool {
		return fits(News{Losses: news.Losses, Waiters: news.Waiters, Notes: next, MoreNotes: more})
	})
	b.state.Warn(err)
	return news, nil
}
