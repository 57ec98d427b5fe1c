package ledger

import (
	"encoding/json"
	"fmt"
	"slices"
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

// A Journal has the newest events, and names the segments that hold the older ones.
type Journal struct {
	Seq      int64     `json:"seq"`                // the number of the newest event
	Segments []Segment `json:"segments,omitempty"` // oldest first

	events Table[Entry]
}

// A Segment is a blob of older events.
type Segment struct {
	Name  string    `json:"name"`
	Last  int64     `json:"last"`
	Size  int       `json:"size"`
	Since time.Time `json:"since"` // its events were sealed within a day of this
}

// A SegmentReader returns the blob of a sealed segment.
type SegmentReader func(name string) ([]byte, error)

// Append gives an event the next number, and adds it.
func (j *Journal) Append(e Entry) *Entry {
	j.Seq++
	e.Seq = j.Seq
	j.events.Add(&e)
	return &e
}

// Entries returns the events that follow a sequence number, oldest first.
func (j *Journal) Entries(after int64, read SegmentReader) ([]*Entry, error) {
	var entries []*Entry
	for _, s := range j.Segments {
		if s.Last <= after {
			continue
		}
		sealed, err := DecodeSegment(s.Name, read)
		if err != nil {
			return nil, err
		}
		entries = append(entries, sealed...)
	}
	entries = append(entries, j.events.All()...)
	return slices.DeleteFunc(entries, func(e *Entry) bool { return e == nil || e.Seq <= after }), nil
}

// Unsealed returns the events that are in no segment yet.
func (j *Journal) Unsealed() []*Entry { return j.events.All() }

// DecodeSegment returns the events in a sealed segment.
func DecodeSegment(name string, read SegmentReader) ([]*Entry, error) {
	var doc struct {
		Stamp
		Events []*Entry `json:"events"`
	}
	data, err := read(name)
	if err == nil {
		err = Unmarshal(data, &doc)
	}
	if err != nil {
		return nil, fmt.Errorf("segment %s: %w", name, err)
	}
	return doc.Events, nil
}

// Seal moves the newest events into a segment, if it is time to, and forgets
// all but the newest keep segments, and those past their retention. The caller
// must store the segment before the ledger that names it.
func (j *Journal) Seal(read SegmentReader, keep int, now time.Time) (name string, data []byte) {
	if j.events.flush() < sealSize && len(j.events.rows) < sealCount {
		return "", nil
	}
	sealed := Segment{Name: fmt.Sprintf("%s%d-%.8s", SegmentPrefix, j.Seq, NewID()), Last: j.Seq, Since: now}
	var events Table[Entry]
	if n := len(j.Segments); n > 0 && j.Segments[n-1].Size < segmentSize && now.Sub(j.Segments[n-1].Since) < 24*time.Hour {
		var doc struct {
			Stamp
			Events []json.RawMessage `json:"events"`
		}
		// A segment that cannot be read is left as it is, for doctor to find.
		if old, err := read(j.Segments[n-1].Name); err == nil && Unmarshal(old, &doc) == nil {
			for _, text := range doc.Events {
				events.rows = append(events.rows, row[Entry]{text: string(text)})
			}
			sealed.Since, j.Segments = j.Segments[n-1].Since, j.Segments[:n-1]
		}
	}
	events.rows, j.events.rows = append(events.rows, j.events.rows...), nil

	data = Marshal(&Stamp{Version: Version, Seq: j.Seq, Nonce: NewID()})
	data = append(events.appendJSON(data[:len(data)-1], "events"), "}\n"...)
	sealed.Size = len(data)
	j.Segments = slices.DeleteFunc(append(j.Segments, sealed), func(s Segment) bool {
		return now.Sub(s.Since) > JournalRetention+24*time.Hour
	})
	j.Segments = j.Segments[max(0, len(j.Segments)-keep):]
	return sealed.Name, data
}

// Obsolete reports whether a stored segment is one that neither j nor any later
// version can name. A newer one may be on its way in from another writer.
func (j *Journal) Obsolete(name string) bool {
	var last int64
	_, err := fmt.Sscanf(name, SegmentPrefix+"%d-", &last)
	return err == nil && last <= j.Seq && !slices.ContainsFunc(j.Segments, func(s Segment) bool { return s.Name == name })
}

// DropSegment stops following a segment that is lost.
func (j *Journal) DropSegment(name string) {
	j.Segments = slices.DeleteFunc(j.Segments, func(s Segment) bool { return s.Name == name })
}
