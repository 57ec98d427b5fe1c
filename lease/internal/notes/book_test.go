package notes

import (
	"testing"
	"time"
)

func FuzzDecode(f *testing.F) {
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	book := new(Book)
	note, _ := book.Send("alice", "", "hello", now)
	book.MarkRead("bob", book.Unread("bob", note.CreatedAt))
	f.Add(book.Encode())
	f.Add([]byte(`{"version":1,"notes":[{"id":"a","from":"a"},{"id":"a","from":"b","read_by":["b","b"]}]}`))

	f.Fuzz(func(t *testing.T, data []byte) {
		theirs, err := Decode(data)
		if err != nil {
			return
		}
		ours := new(Book)
		ours.Rebase(theirs)
		once := len(ours.Notes)
		if ours.Rebase(theirs); len(ours.Notes) != once {
			t.Errorf("merging twice made %d notes of %d", len(ours.Notes), once)
		}
		if _, err := Decode(ours.Encode()); err != nil {
			t.Error(err)
		}
	})
}
