package board

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/refstore"
)

const (
	// One delivery has this many notes, and bytes of them, at most. A longer note
	// is left for the agent to ask for, since a client may cut it short.
	pushedNotes = 5
	pushedBytes = 6 << 10
	// Of broadcasts from before it arrived, an agent is pushed only this far back.
	pushedHistory = time.Hour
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
	if b.paused(b.repo.Worktree) {
		return News{}, nil
	}
	v, err := b.read(ctx)
	if err != nil {
		return News{}, err
	}
	return b.notices(v), nil
}

func (b *Board) notices(v *view) News {
	return News{
		Losses: v.Losses(v.actor, func(l lease.Lease) bool {
			return b.memory.first("loss", l.ID, strings.Join(l.Patterns, "\x00"))
		}, v.now),
		Waiters: slices.DeleteFunc(v.WaitingFor(v.actor, v.now), func(w lease.Lease) bool {
			return !b.memory.first("waiter", v.actor.Name, w.ID)
		}),
	}
}

// News returns the notices and a bounded number of unread notes, which it marks
// as read: the caller must show them all. As the agent is evidently active, it
// also renews its leases that are past half their term.
func (b *Board) News(ctx context.Context) (News, error) {
	if b.paused(b.repo.Worktree) {
		return News{}, nil
	}
	v, err := b.keepAlive(ctx)
	if err != nil || v.actor.Sub != "" { // a sub-agent must not use up its parent's news
		return News{}, err
	}
	b.refreshLater(v.now)
	news := b.notices(v)
	news.Notes, news.MoreNotes, err = b.deliver(ctx, v)
	b.warn(err)
	return news, nil
}

// deliver takes the next notes for v's agent.
func (b *Board) deliver(ctx context.Context, v *view) (notes []lease.Note, more int, _ error) {
	name, since := v.actor.Name, v.Arrival(v.actor, v.now).Add(-pushedHistory)
	// Nearly every call finds nothing new, and should not decode the notes.
	id, err := b.store.Resolve(ctx, notesRef)
	if err != nil || id == "" || b.memory.get(told, "notes", name) == string(id) {
		return nil, 0, err
	}
	book, id, err := b.notebook(ctx)
	if err != nil {
		return nil, 0, err
	}
	unread := book.Unread(name, since)
	if len(fitting(unread)) == 0 {
		b.memory.put(string(id), told, "notes", name)
		if len(unread) == 0 || !b.memory.first("too long", name, unread[len(unread)-1].ID) {
			return nil, 0, nil
		}
		return nil, len(unread), nil
	}
	err = b.locked(ctx, func(w *refstore.Writer) error {
		_, err := b.editNotes(ctx, w, func(book *ledger.Notebook) error {
			unread = book.Unread(name, since)
			notes = fitting(unread)
			book.MarkRead(name, notes)
			return nil
		})
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	return notes, len(unread) - len(notes), nil
}

// fitting returns as many of the first notes as one delivery holds.
func fitting(notes []lease.Note) []lease.Note {
	size := 0
	for i, n := range notes {
		if size += len(n.Message); i == pushedNotes || size > pushedBytes {
			return notes[:i]
		}
	}
	return notes
}

// listener is who has or has not been told something: a session, else an agent.
func listener(a ledger.Actor) string { return cmp.Or(a.Session, a.Name) + "\x00" + a.Sub }
