package board

import (
	"context"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/notes"
	"github.com/git-dibs/git-dibs/lease/internal/state"
)

// Note sends a message to one agent, or to everyone if to is "".
func (b *Board) Note(ctx context.Context, to, message string) (lease.Note, error) {
	if to != "" { // that agent may have just started on another machine
		b.share.Remote().RefreshIf(ctx, func(v *state.View) bool { return b.state.CheckKnown(v, to) != nil })
	}
	n, err := notes.Send(ctx, b.state, to, message)
	if err == nil {
		b.share.Remote().Push(ctx)
	}
	return n, err
}

// An Inbox is an agent's notes, oldest first.
type Inbox struct {
	Unread []lease.Note `json:"unread"`
	All    []lease.Note `json:"all"` // those for it or from it, read or not
}

// Notes returns the agent's notes. Pass those that get shown to [Board.MarkRead].
func (b *Board) Notes(ctx context.Context) (Inbox, error) {
	b.share.Remote().Refresh(ctx, 0)
	v, err := b.state.Read(ctx)
	if err != nil {
		return Inbox{}, err
	}
	book, _, err := notes.Read(ctx, b.state)
	if err != nil {
		return Inbox{}, err
	}
	b.state.Memos.See(v.Actor.Name, v.Now)
	return Inbox{Unread: book.Unread(v.Actor.Name, time.Time{}), All: book.Of(v.Actor.Name)}, nil
}

// MarkRead records that the agent has been shown notes.
func (b *Board) MarkRead(ctx context.Context, shown []lease.Note) error {
	if len(shown) == 0 {
		return nil
	}
	defer b.share.Remote().Push(ctx)
	return notes.MarkRead(ctx, b.state, shown)
}
