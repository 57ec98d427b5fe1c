package notes

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

const (
	retention = 7 * 24 * time.Hour
	maxNote   = 16 << 10
)

// A Book is one version of the notes. The zero Book is empty.
type Book struct {
	ledger.Stamp
	Notes []*note `json:"notes"` // oldest first

	changed bool
}

// A note lists who has read it. One position for each reader would not do, because
// an agent can be shown new notes while older ones stay unread, and because two
// machines get the same notes in different orders.
type note struct {
	Seq int `json:"seq"`
	lease.Note
	ReadBy []string `json:"read_by,omitempty"`
}

// Decode reads the notes' blob, and checks it, since anyone may have written it.
func Decode(data []byte) (*Book, error) {
	b := new(Book)
	if err := ledger.Unmarshal(data, b); err != nil {
		return nil, err
	}
	for _, n := range b.Notes {
		if n == nil || n.ID == "" || ledger.CheckStoredName(n.From) != nil || utf8.RuneCountInString(n.Message) > maxNote {
			return nil, errors.New("it is damaged: a note lacks its id or author, or is over the limit of 16 KiB")
		}
	}
	return b, nil
}

// Encode returns the blob of b's next version.
func (b *Book) Encode() []byte {
	b.Advance()
	return append(ledger.Marshal(b), '\n')
}

// Send adds a note.
func (b *Book) Send(from, to, message string, now time.Time) (lease.Note, error) {
	switch {
	case strings.TrimSpace(message) == "":
		return lease.Note{}, errors.New("the note is empty")
	case len(message) > maxNote:
		return lease.Note{}, &lease.LimitError{What: "the note", Limit: "16 KiB"}
	}
	n := note{Note: lease.Note{ID: ledger.NewID(), From: from, To: to, Message: message, CreatedAt: now}}
	b.add(n)
	if err := ledger.CheckSize(ledger.Marshal(b)); err != nil {
		return lease.Note{}, fmt.Errorf("no room for the note: %w", err)
	}
	return n.Note, nil
}

func (b *Book) add(n note) {
	if n.Seq = 1; len(b.Notes) > 0 {
		n.Seq = b.Notes[len(b.Notes)-1].Seq + 1
	}
	b.Notes, b.changed = append(b.Notes, &n), true
}

// Unread returns the notes for reader that it has not been shown, less the
// broadcasts from before a time.
func (b *Book) Unread(reader string, broadcastsSince time.Time) []lease.Note {
	return b.pick(func(n *note) bool {
		broadcast := n.To == "" && n.From != reader && !n.CreatedAt.Before(broadcastsSince)
		return (n.To == reader || broadcast) && !slices.Contains(n.ReadBy, reader)
	})
}

// Of returns the notes that are for reader or from it, or all if reader is "".
func (b *Book) Of(reader string) []lease.Note {
	return b.pick(func(n *note) bool { return reader == "" || n.To == "" || n.To == reader || n.From == reader })
}

func (b *Book) pick(test func(*note) bool) []lease.Note {
	notes := []lease.Note{}
	for _, n := range b.Notes {
		if test(n) {
			notes = append(notes, n.Note)
		}
	}
	return notes
}

// MarkRead records that reader has been shown notes.
func (b *Book) MarkRead(reader string, notes []lease.Note) {
	shown := map[string]bool{}
	for _, n := range notes {
		shown[n.ID] = true
	}
	for _, n := range b.Notes {
		if shown[n.ID] && !slices.Contains(n.ReadBy, reader) {
			n.ReadBy, b.changed = append(n.ReadBy, reader), true
		}
	}
}

// Rename carries agents' notes over to their new names.
func (b *Book) Rename(renamed map[string]string) {
	rename := func(name *string) {
		if to, ok := renamed[*name]; ok {
			*name, b.changed = to, true
		}
	}
	for _, n := range b.Notes {
		rename(&n.From)
		rename(&n.To)
		for i := range n.ReadBy {
			rename(&n.ReadBy[i])
		}
	}
}

// Rebase makes b the remote's notes, in the remote's order, followed by those
// that only b has, and reports whether the remote lacks anything. Notes are
// matched by id, so none is lost or doubled however often this runs.
func (b *Book) Rebase(remote *Book) (ahead bool) {
	before, ours := string(ledger.Marshal(&b.Notes)), b.Notes
	byID := map[string]*note{}
	b.Notes = nil
	for _, n := range slices.Concat(remote.Notes, ours) {
		merged := byID[n.ID]
		if merged == nil {
			b.add(note{Note: n.Note})
			merged = b.Notes[len(b.Notes)-1]
			byID[n.ID] = merged
		}
		merged.ReadBy = slices.Compact(slices.Sorted(slices.Values(append(merged.ReadBy, n.ReadBy...))))
	}
	b.changed = string(ledger.Marshal(&b.Notes)) != before
	return !slices.EqualFunc(b.Notes, remote.Notes, func(ours, theirs *note) bool { return len(ours.ReadBy) == len(theirs.ReadBy) })
}

// DecodeShared is Decode for the remote's notes. It leaves out those that are too
// old, and those dated so far ahead that they would never be.
func DecodeShared(data []byte, now time.Time) (*Book, error) {
	if err := ledger.CheckSharedSize(data); err != nil {
		return nil, err
	}
	b, err := Decode(data)
	if err != nil {
		return nil, err
	}
	b.Notes = slices.DeleteFunc(b.Notes, func(n *note) bool { return n.CreatedAt.Sub(now).Abs() > retention })
	return b, nil
}

// EncodeShared is Encode for the remote. If the notes of several clones are
// together over the limit, the oldest stay behind.
func (b *Book) EncodeShared() []byte {
	data := b.Encode()
	for ledger.CheckSharedSize(data) != nil {
		b.Notes = b.Notes[len(b.Notes)/16+1:]
		data = b.Encode()
	}
	return data
}
