package ledger

import (
	"errors"
	"math/rand/v2"
	"testing"
	"time"
)

// Whatever decodes, from this clone's ref or from a remote, must be safe to
// decide on, and must decode again once it is written.
func FuzzDecode(f *testing.F) {
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	l, random := new(Ledger), rand.New(rand.NewPCG(1, 0))
	l.Join("origin")
	for range 6 {
		randomStep(random)(l, now)
	}
	f.Add(l.Encode())
	f.Add(l.Outgoing(new(Ledger), now).Encode())
	f.Add([]byte(`{"version":1,"leases":[null],"sessions":[{}],"events":[{"details":{"lease":{}}}]}`))
	f.Add([]byte(`{"version":1,"losses":[{"lease":{"agent":"alice","patterns":["{"]},"at":"2999-01-01T00:00:00Z"}],"published":[{}]}`))
	f.Add([]byte(`{"version":1,"leases":[{"id":"a","agent":"a","patterns":["a"],"expires_at":"9999-12-31T23:59:59-23:00","term":9223372036854775807}]}`))
	noSegments := func(string) ([]byte, error) { return nil, errors.New("missing") }

	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := Decode(data)
		if err != nil {
			return
		}
		ours := new(Ledger)
		ours.Join("origin")
		if theirs, err := DecodeShared(data, now); err == nil {
			ours.Rebase(Remote{theirs, "commit", noSegments}, noSegments, now)
		}
		for _, l := range []*Ledger{l, ours} {
			random := rand.New(rand.NewPCG(2, 0))
			for range 10 {
				if _, ok := randomStep(random)(l, now); !ok {
					return
				}
			}
			mustDecode(t, l.Encode())
		}
	})
}

func FuzzDecodeNotebook(f *testing.F) {
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	book := new(Notebook)
	note, _ := book.Send("alice", "", "hello", now)
	book.MarkRead("bob", book.Unread("bob", note.CreatedAt))
	f.Add(book.Encode())
	f.Add([]byte(`{"version":1,"notes":[{"id":"a","from":"a"},{"id":"a","from":"b","read_by":["b","b"]}]}`))

	f.Fuzz(func(t *testing.T, data []byte) {
		theirs, err := DecodeNotebook(data)
		if err != nil {
			return
		}
		ours := new(Notebook)
		ours.Rebase(theirs)
		once := len(ours.Notes)
		if ours.Rebase(theirs); len(ours.Notes) != once {
			t.Errorf("merging twice made %d notes of %d", len(ours.Notes), once)
		}
		if _, err := DecodeNotebook(ours.Encode()); err != nil {
			t.Error(err)
		}
	})
}
