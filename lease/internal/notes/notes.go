// Package notes keeps the messages that agents leave each other, in
// refs/dibs/notes, and decides which of them to bring to an agent unasked.
package notes

import (
	"context"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/refstore"
)

// Ref is the name of the notes' ref under refs/dibs/.
const Ref = "notes"

const (
	// One delivery has this many notes, and bytes of them, at most. A longer note
	// is left for the agent to ask for, since a client may cut it short.
	deliveredNotes = 5
	deliveredBytes = 6 << 10
	// deliveredHistory is how far before an agent was first seen a note to everyone
	// may have been written, and still be delivered.
	deliveredHistory = time.Hour
)

// Read returns the notes that have not expired, and the id of their blob.
func Read(ctx context.Context, s *state.Store) (*Book, refstore.ID, error) {
	book := new(Book)
	blob, err := s.Refs.Read(ctx, Ref)
	if err == nil && blob.ID != "" {
		book, err = Decode(blob.Data)
	}
	if err != nil {
		return nil, "", state.Unreadable(Ref, err)
	}
	now := s.Now()
	book.Notes = slices.DeleteFunc(book.Notes, func(n *note) bool { return now.Sub(n.CreatedAt) > retention })
	return book, blob.ID, nil
}

// Edit stores a change to the notes, and returns their blob's id after it.
func Edit(ctx context.Context, s *state.Store, w *state.Writer, edit func(*Book) error) (refstore.ID, error) {
	book, id, err := Read(ctx, s)
	if err != nil {
		return "", err
	}
	if err := edit(book); err != nil || !book.changed {
		return id, err
	}
	return w.Swap(ctx, Ref, id, book.Encode())
}

// Send stores and journals the caller's note to one agent, or to all if to is "".
func Send(ctx context.Context, s *state.Store, to, message string) (n lease.Note, _ error) {
	stored := false // the decision may run again, and then only its event is left to store
	err := s.Change(ctx, func(v *state.View) error {
		if to != "" {
			if err := s.CheckKnown(v, to); err != nil {
				return err
			}
		}
		if !stored {
			_, err := Edit(ctx, s, v.Writer, func(book *Book) (err error) {
				n, err = book.Send(v.Actor.Name, to, message, v.Now)
				return err
			})
			if stored = err == nil; !stored {
				n = lease.Note{}
				return err
			}
		}
		v.RecordNote(v.Actor, n, v.Now)
		n.SessionEnded = v.SessionEnded(to)
		return nil
	})
	return n, err
}

// MarkRead records that the caller has been shown notes.
func MarkRead(ctx context.Context, s *state.Store, shown []lease.Note) error {
	return s.Change(ctx, func(v *state.View) error {
		_, err := Edit(ctx, s, v.Writer, func(book *Book) error {
			book.MarkRead(v.Actor.Name, shown)
			return nil
		})
		return err
	})
}

// Room reports whether a delivery of some notes, and of the count of the others, can be shown whole.
type Room func(next []lease.Note, more int) bool

// Deliver returns the next few notes for v's agent and marks them as read. It also
// counts the unread notes that did not fit.
func Deliver(ctx context.Context, s *state.Store, v *state.View, room Room) (next []lease.Note, more int, _ error) {
	name, since := v.Actor.Name, v.FirstSeen(v.Actor, v.Now).Add(-deliveredHistory)
	// Nearly every call finds nothing new, and should not decode the notes.
	upToDate := s.Memos.File(memo.Told, "notes", name)
	id, err := s.Refs.Resolve(ctx, Ref)
	if err != nil || id == "" || upToDate.Read() == string(id) {
		return nil, 0, err
	}
	book, id, err := Read(ctx, s)
	if err != nil {
		return nil, 0, err
	}
	unread := book.Unread(name, since)
	if len(room.fitting(unread)) == 0 {
		if len(oneDelivery(unread)) == 0 { // or else the next call may have more room
			upToDate.Write(string(id))
		}
		if len(unread) == 0 || !room(nil, len(unread)) || !s.Memos.File(memo.Told, "too long", name, unread[len(unread)-1].ID).First() {
			return nil, 0, nil
		}
		return nil, len(unread), nil
	}
	err = s.Locked(ctx, func(w *state.Writer) error {
		_, err := Edit(ctx, s, w, func(book *Book) error {
			unread = book.Unread(name, since)
			next = room.fitting(unread)
			book.MarkRead(name, next)
			return nil
		})
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	return next, len(unread) - len(next), nil
}

// fitting returns as many of the first notes as there is room for.
func (room Room) fitting(unread []lease.Note) []lease.Note {
	next := oneDelivery(unread)
	for len(next) > 0 && !room(next, len(unread)-len(next)) {
		next = next[:len(next)-1]
	}
	return next
}

// oneDelivery returns as many of the first notes as one delivery may have.
func oneDelivery(notes []lease.Note) []lease.Note {
	size := 0
	for i, n := range notes {
		if size += len(n.Message); i == deliveredNotes || size > deliveredBytes {
			return notes[:i]
		}
	}
	return notes
}
