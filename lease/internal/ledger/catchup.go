package ledger

import "slices"

// One merge takes at most this many events, and bytes of them, from the remote.
const (
	maxCatchUp     = 10_000
	maxCatchUpSize = 8 << 20
)

// A cursor is a place in the remote's journal. A rollback uses the numbers
// again, which the id gives away.
type cursor struct {
	Seq int64  `json:"seq"`
	ID  string `json:"id"`
}

// catchUp copies other clones' new events into our journal, and returns them.
func (l *Ledger) catchUp(remote Remote, read SegmentReader) []*Entry {
	at := l.Link.Read
	known := map[string]bool{at.ID: true}
	entries := remote.recent(at.Seq-1, remote.Sealed)
	if len(entries) == 0 || entries[0].ID != at.ID { // we have lost our place
		entries = remote.recent(0, remote.Sealed)
		for _, e := range l.recent(0, read) {
			known[e.ID] = true
		}
	}
	if n := len(entries); n > 0 {
		l.Link.Read = cursor{entries[n-1].Seq, entries[n-1].ID}
	}

	entries = slices.DeleteFunc(entries, func(e *Entry) bool { return e.Origin == l.Clone || known[e.ID] })
	first := len(entries)
	for size := 0; first > 0; first-- {
		if size += len(marshal(entries[first-1])); size > maxCatchUpSize {
			break
		}
	}
	for _, e := range entries[first:] {
		l.append(*e)
	}
	return entries
}

// recent returns the newest events after a sequence number. Damaged history is
// no reason to stop claims, so it makes do with those that are not sealed.
func (l *Ledger) recent(after int64, read SegmentReader) []*Entry {
	after = max(after, l.Journal.Seq-maxCatchUp)
	entries, err := l.Entries(after, read)
	if err != nil {
		entries = slices.DeleteFunc(l.events.all(), func(e *Entry) bool { return e.Seq <= after })
	}
	return entries[max(0, len(entries)-maxCatchUp):]
}
