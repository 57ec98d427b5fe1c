package ledger

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/git-dibs/git-dibs/lease"
)

// noteRetention is how long notes are kept.
const noteRetention = 7 * 24 * time.Hour

// A Notebook is one version of the notes. The zero Notebook is empty.
type Notebook struct {
	stamp
	Notes []*note `json:"notes"` // oldest first

	changed bool
}

// A note lists its readers, where a position for each reader would not do: an
// agent is pushed new notes while older broadcasts stay unread, and two
// machines' lists merge whatever the order in which their notes arrived.
type note struct {
	Seq int `json:"seq"`
	lease.Note
	ReadBy []string `json:"read_by,omitempty"`
}

// DecodeNotebook reads the notes' blob, and checks it as input from a stranger.
func DecodeNotebook(data []byte) (*Notebook, error) {
	b := new(Notebook)
	if err := unmarshal(data, b); err != nil {
		return nil, err
	}
	for _, n := range b.Notes {
		if n == nil || n.ID == "" || checkStoredName(n.From) != nil || utf8.RuneCountInString(n.Message) > maxNote {
			return nil, errors.New("it is damaged: a note lacks its id or author, or is over the limit of 16 KiB")
		}
	}
	return b, nil
}

// Encode returns the blob of b's next version.
func (b *Notebook) Encode() []byte {
	b.advance()
	return append(marshal(b), '\n')
}

// Changed reports whether there is something to write.
func (b *Notebook) Changed() bool { return b.changed }

// Sweep forgets the notes that are past their retention.
func (b *Notebook) Sweep(now time.Time) {
	b.Notes = slices.DeleteFunc(b.Notes, func(n *note) bool { return now.Sub(n.CreatedAt) > noteRetention })
}

// Send adds a note.
func (b *Notebook) Send(from, to, message string, now time.Time) (lease.Note, error) {
	switch {
	case strings.TrimSpace(message) == "":
		return lease.Note{}, errors.New("the note is empty")
	case len(message) > maxNote:
		return lease.Note{}, &lease.LimitError{What: "the note", Limit: "16 KiB"}
	}
	n := note{Note: lease.Note{ID: NewID(), From: from, To: to, Message: message, CreatedAt: now}}
	b.add(n)
	if err := checkTotals(0, 0, len(marshal(b))); err != nil {
		return lease.Note{}, fmt.Errorf("no room for the note: %w", err)
	}
	return n.Note, nil
}

func (b *Notebook) add(n note) {
	if n.Seq = 1; len(b.Notes) > 0 {
		n.Seq = b.Notes[len(b.Notes)-1].Seq + 1
	}
	b.Notes, b.changed = append(b.Notes, &n), true
}

// Unread returns the notes for reader that it has not been shown, less the
// broadcasts from before a time.
func (b *Notebook) Unread(reader string, broadcastsSince time.Time) []lease.Note {
	return b.pick(func(n *note) bool {
		broadcast := n.To == "" && n.From != reader && !n.CreatedAt.Before(broadcastsSince)
		return (n.To == reader || broadcast) && !slices.Contains(n.ReadBy, reader)
	})
}

// Of returns the notes that are for reader or from it, or all if reader is "".
func (b *Notebook) Of(reader string) []lease.Note {
	return b.pick(func(n *note) bool { return reader == "" || n.To == "" || n.To == reader || n.From == reader })
}

func (b *Notebook) pick(test func(*note) bool) []lease.Note {
	notes := []lease.Note{}
	for _, n := range b.Notes {
		if test(n) {
			notes = append(notes, n.Note)
		}
	}
	return notes
}

// MarkRead records that reader has been shown notes.
func (b *Notebook) MarkRead(reader string, notes []lease.Note) {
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
func (b *Notebook) Rename(renamed map[string]string) {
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
func (b *Notebook) Rebase(remote *Notebook) (ahead bool) {
	before, ours := string(marshal(&b.Notes)), b.Notes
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
	b.changed = string(marshal(&b.Notes)) != before
	return !slices.EqualFunc(b.Notes, remote.Notes, func(ours, theirs *note) bool { return len(ours.ReadBy) == len(theirs.ReadBy) })
}
