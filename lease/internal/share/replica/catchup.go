package replica

import (
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

// One merge takes at most this many events, and bytes of them, from the remote.
const (
	maxCatchUp     = 10_000
	maxCatchUpSize = 8 << 20
)

// catchUp copies other clones' new events into our journal, and returns them.
func (l Replica) catchUp(remote Remote, read ledger.SegmentReader) []*ledger.Entry {
	at := l.Link.Read
	known := map[string]bool{at.ID: true}
	entries := recent(remote.Ledger, at.Seq-1, remote.Sealed)
	if len(entries) == 0 || entries[0].ID != at.ID { // we have lost our place
		entries = recent(remote.Ledger, 0, remote.Sealed)
		for _, e := range recent(l.Ledger, 0, read) {
			known[e.ID] = true
		}
	}
	if n := len(entries); n > 0 {
		l.Link.Read = ledger.Cursor{Seq: entries[n-1].Seq, ID: entries[n-1].ID}
	}

	entries = slices.DeleteFunc(entries, func(e *ledger.Entry) bool { return e.Origin == l.Clone || known[e.ID] })
	first := len(entries)
	for size := 0; first > 0; first-- {
		if size += len(ledger.Marshal(entries[first-1])); size > maxCatchUpSize {
			break
		}
	}
	for _, e := range entries[first:] {
		l.Journal.Append(*e)
	}
	return entries
}

// recent returns the newest events after a sequence number. Damaged history is
// no reason to stop claims, so if a segment cannot be read it returns only the unsealed events.
func recent(l *ledger.Ledger, after int64, read ledger.SegmentReader) []*ledger.Entry {
	after = max(after, l.Journal.Seq-maxCatchUp)
	entries, err := l.Journal.Entries(after, read)
	if err != nil {
		entries = slices.DeleteFunc(l.Journal.Unsealed(), func(e *ledger.Entry) bool { return e.Seq <= after })
	}
	return entries[max(0, len(entries)-maxCatchUp):]
}
