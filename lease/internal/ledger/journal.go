package ledger

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

const (
	// JournalRetention is how long events are kept.
	JournalRetention = 30 * 24 * time.Hour
	// SegmentPrefix starts the name of every sealed segment.
	SegmentPrefix = "journal/"

	// The newest events are sealed once there are this many, or bytes of them.
	sealCount = 64
	sealSize  = 64 << 10
	// A segment takes more events until it is this large, or a day old. That
	// keeps the list of segments, which every read decodes, short.
	segmentSize = 1 << 20
)

// An Entry is an event as it is stored.
type Entry struct {
	lease.Event
	Origin string `json:"origin,omitempty"` // the clone in which it happened
}

func (Entry) summarize() summary { return summary{} }

// journal numbers the events, and names the segments that hold the older ones.
type journal struct {
	Seq      int64     `json:"seq"`
	Segments []segment `json:"segments,omitempty"` // oldest first
}

type segment struct {
	Name  string    `json:"name"`
	Last  int64     `json:"last"`
	Size  int       `json:"size"`
	Since time.Time `json:"since"` // its events were sealed within a day of this
}

func (j *journal) validate() error {
	for _, s := range j.Segments {
		rest, ok := strings.CutPrefix(s.Name, SegmentPrefix)
		if !ok || rest == "" || strings.Trim(rest, "0123456789abcdef-") != "" {
			return fmt.Errorf("bad segment name %.40q", s.Name)
		}
	}
	return nil
}

// A SegmentReader returns the blob of a sealed segment.
type SegmentReader func(name string) ([]byte, error)

// record journals an event that other machines should see too.
func (l *Ledger) record(kind lease.Kind, agent string, d lease.Details, now time.Time) {
	e := l.recordLocal(kind, agent, d, now)
	if l.Link != nil {
		l.post(*e)
	}
}

func (l *Ledger) recordLocal(kind lease.Kind, agent string, d lease.Details, now time.Time) *Entry {
	e := l.append(Entry{Event: lease.Event{ID: NewID(), At: now, Kind: kind, Agent: agent, Details: d}, Origin: l.Clone})
	l.fresh = append(l.fresh, e.Event)
	return e
}

func (l *Ledger) recordLease(kind lease.Kind, agent string, r *Record, d lease.Details, now time.Time) {
	d.Lease = new(r.Lease)
	if r.travels() {
		l.record(kind, agent, d, now)
	} else {
		l.recordLocal(kind, agent, d, now)
	}
}

func (l *Ledger) append(e Entry) *Entry {
	l.Journal.Seq++
	e.Seq, l.changed = l.Journal.Seq, true
	l.events.add(&e)
	return &e
}

// Noted journals a note. The notebook has its whole text.
func (l *Ledger) Noted(a Actor, n lease.Note, now time.Time) {
	l.Attend(a, "", now)
	l.record(lease.EventNote, a.Name, lease.Details{To: n.To, Message: fmt.Sprintf("%.200s", n.Message)}, now)
}

// LastEvent returns the sequence number of the newest event.
func (l *Ledger) LastEvent() int64 { return l.Journal.Seq }

// Entries returns the events that follow a sequence number, oldest first.
func (l *Ledger) Entries(after int64, read SegmentReader) ([]*Entry, error) {
	var entries []*Entry
	for _, s := range l.Journal.Segments {
		if s.Last <= after {
			continue
		}
		sealed, err := DecodeSegment(s.Name, read)
		if err != nil {
			return nil, err
		}
		entries = append(entries, sealed...)
	}
	entries = append(entries, l.events.all()...)
	return slices.DeleteFunc(entries, func(e *Entry) bool { return e == nil || e.Seq <= after }), nil
}

// DecodeSegment returns the events in a sealed segment.
func DecodeSegment(name string, read SegmentReader) ([]*Entry, error) {
	var doc struct {
		stamp
		Events []*Entry `json:"events"`
	}
	data, err := read(name)
	if err == nil {
		err = unmarshal(data, &doc)
	}
	if err != nil {
		return nil, fmt.Errorf("segment %s: %w", name, err)
	}
	return doc.Events, nil
}

// Seal moves the newest events into a segment, if it is time to, and forgets
// all but the newest keep segments, and those past their retention. The caller
// must store the segment before the ledger that names it.
func (l *Ledger) Seal(read SegmentReader, keep int, now time.Time) (name string, data []byte) {
	if l.events.flush() < sealSize && len(l.events.rows) < sealCount {
		return "", nil
	}
	j := &l.Journal
	sealed := segment{Name: fmt.Sprintf("%s%d-%.8s", SegmentPrefix, j.Seq, NewID()), Last: j.Seq, Since: now}
	var events table[Entry]
	if n := len(j.Segments); n > 0 && j.Segments[n-1].Size < segmentSize && now.Sub(j.Segments[n-1].Since) < 24*time.Hour {
		var doc struct {
			stamp
			Events []json.RawMessage `json:"events"`
		}
		// A segment that cannot be read is left as it is, for doctor to find.
		if old, err := read(j.Segments[n-1].Name); err == nil && unmarshal(old, &doc) == nil {
			for _, text := range doc.Events {
				events.rows = append(events.rows, row[Entry]{text: string(text)})
			}
			sealed.Since, j.Segments = j.Segments[n-1].Since, j.Segments[:n-1]
		}
	}
	events.rows, l.events.rows = append(events.rows, l.events.rows...), nil

	data = marshal(&stamp{Version: Version, Seq: j.Seq, Nonce: NewID()})
	data = append(events.appendJSON(data[:len(data)-1], "events"), "}\n"...)
	sealed.Size = len(data)
	j.Segments = slices.DeleteFunc(append(j.Segments, sealed), func(s segment) bool {
		return now.Sub(s.Since) > JournalRetention+24*time.Hour
	})
	j.Segments = j.Segments[max(0, len(j.Segments)-keep):]
	return sealed.Name, data
}

// Segments returns the names of the sealed segments that l follows.
func (l *Ledger) Segments() []string {
	var names []string
	for _, s := range l.Journal.Segments {
		names = append(names, s.Name)
	}
	return names
}

// Obsolete reports whether a stored segment is one that neither l nor any later
// version can name. A newer one may be on its way in from another writer.
func (l *Ledger) Obsolete(name string) bool {
	var last int64
	_, err := fmt.Sscanf(name, SegmentPrefix+"%d-", &last)
	return err == nil && last <= l.Journal.Seq && !slices.Contains(l.Segments(), name)
}

// DropSegment stops following a segment that is lost.
func (l *Ledger) DropSegment(name string) {
	l.Journal.Segments = slices.DeleteFunc(l.Journal.Segments, func(s segment) bool { return s.Name == name })
	l.changed = true
}
