package board

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/refstore"
)

// Note sends a message to one agent, or to everyone if to is "".
func (b *Board) Note(ctx context.Context, to, message string) (lease.Note, error) {
	if v, err := b.read(ctx); err == nil && to != "" && b.checkKnown(v, to) != nil {
		b.refresh(ctx, 0) // it may have just arrived on another machine
	}
	n, err := b.send(ctx, to, message)
	if err == nil {
		b.push(ctx)
	}
	return n, err
}

func (b *Board) send(ctx context.Context, to, message string) (n lease.Note, _ error) {
	err := b.change(ctx, func(v *view) error {
		if to != "" {
			if err := b.checkKnown(v, to); err != nil {
				return err
			}
		}
		if n.ID == "" { // else only its event is left to store
			var sent lease.Note
			if _, err := b.editNotes(ctx, v.writer, func(book *ledger.Notebook) (err error) {
				sent, err = book.Send(v.actor.Name, to, message, v.now)
				return err
			}); err != nil {
				return err
			}
			n = sent
		}
		v.Noted(v.actor, n, v.now)
		return nil
	})
	return n, err
}

// checkKnown refuses a name that no agent or worktree has, as it is likely a typo.
func (b *Board) checkKnown(v *view, name string) error {
	known := append(b.memory.values(seen), v.actor.Name)
	for _, a := range v.Agents() {
		known = append(known, a.Name)
	}
	all, _ := b.worktrees()
	for _, w := range all {
		known = append(known, v.Qualify(b.checkoutName(w)))
	}
	if slices.Contains(known, name) {
		return nil
	}
	slices.Sort(known)
	return fmt.Errorf("no agent is called %s; known agents: %s", name, strings.Join(slices.Compact(known), ", "))
}

// An Inbox is an agent's notes, oldest first.
type Inbox struct {
	Unread []lease.Note `json:"unread"`
	All    []lease.Note `json:"all"` // those for it or from it, read or not
}

// Notes returns the agent's notes. Pass those that get shown to [Board.MarkRead].
func (b *Board) Notes(ctx context.Context) (Inbox, error) {
	b.refresh(ctx, 0)
	v, err := b.read(ctx)
	if err != nil {
		return Inbox{}, err
	}
	book, _, err := b.notebook(ctx)
	if err != nil {
		return Inbox{}, err
	}
	b.memory.touch(seen, v.actor.Name, v.now)
	return Inbox{Unread: book.Unread(v.actor.Name, time.Time{}), All: book.Of(v.actor.Name)}, nil
}

// MarkRead records that the agent has been shown notes.
func (b *Board) MarkRead(ctx context.Context, notes []lease.Note) error {
	if len(notes) == 0 {
		return nil
	}
	defer b.push(ctx)
	return b.change(ctx, func(v *view) error {
		_, err := b.editNotes(ctx, v.writer, func(book *ledger.Notebook) error {
			book.MarkRead(v.actor.Name, notes)
			return nil
		})
		return err
	})
}

func (b *Board) notebook(ctx context.Context) (*ledger.Notebook, refstore.ID, error) {
	book := new(ledger.Notebook)
	blob, err := b.store.Read(ctx, notesRef)
	if err == nil && blob.ID != "" {
		book, err = ledger.DecodeNotebook(blob.Data)
	}
	if err != nil {
		return nil, "", unreadable(notesRef, err)
	}
	book.Sweep(b.now())
	return book, blob.ID, nil
}

// editNotes stores an edit of the notes, and returns their blob's id after it.
func (b *Board) editNotes(ctx context.Context, w *refstore.Writer, edit func(*ledger.Notebook) error) (refstore.ID, error) {
	book, id, err := b.notebook(ctx)
	if err != nil {
		return "", err
	}
	if err := edit(book); err != nil || !book.Changed() {
		return id, err
	}
	return w.Swap(ctx, notesRef, id, book.Encode())
}
