package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
)

// Version is the format of the blobs that this package writes.
const Version = 1

// A Stamp opens every blob.
type Stamp struct {
	Version int    `json:"version"`
	Seq     int64  `json:"seq"`
	Nonce   string `json:"nonce"` // so that no blob's id ever comes back
}

// Advance makes s the stamp of the next version.
func (s *Stamp) Advance() {
	s.Version, s.Nonce = Version, NewID()
	s.Seq++
}

func (s *Stamp) version() int { return s.Version }

// Unmarshal decodes a blob of a format that we know. A newer format may have
// any shape, so its version counts for more than a failure to decode it.
func Unmarshal(data []byte, doc interface{ version() int }) error {
	err := json.Unmarshal(data, doc)
	switch v := doc.version(); {
	case v > Version:
		return &lease.VersionError{Found: v, Known: Version}
	case err != nil:
		return fmt.Errorf("it is damaged: %w", err)
	case v < 1:
		return errors.New("it is damaged: it has no format version")
	}
	return nil
}

// document is the whole of a ledger's blob.
type document struct {
	head
	Leases    []*Record      `json:"leases"`
	Agents    []*Agent       `json:"agents"`
	Losses    []*Loss        `json:"losses"`
	Published []*Publication `json:"published"`
	Events    []*Entry       `json:"events"`
	Outbox    []*Entry       `json:"outbox"`
}

// Decode reads a ledger's blob, and checks it, since anyone may have written it.
func Decode(data []byte) (*Ledger, error) {
	var doc document
	if err := Unmarshal(data, &doc); err != nil {
		return nil, err
	}
	if err := doc.validate(); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	doc.Journal.events = TableOf(doc.Events)
	return &Ledger{
		head:      doc.head,
		Leases:    TableOf(doc.Leases),
		Agents:    TableOf(doc.Agents),
		Losses:    TableOf(doc.Losses),
		Published: TableOf(doc.Published),
		Outbox:    TableOf(doc.Outbox),
	}, nil
}

// Encode returns the blob of l's next version, with a line for each row.
func (l *Ledger) Encode() []byte {
	l.Advance()
	head := Marshal(&l.head)
	data := make([]byte, 0, len(head)+l.flush()+2*len(l.Leases.rows)+4096)
	data = append(data, bytes.TrimSuffix(head, []byte("}"))...)
	for i, t := range l.tables() {
		data = t.appendJSON(data, [...]string{"leases", "agents", "losses", "published", "events", "outbox"}[i])
	}
	return append(data, "}\n"...)
}

func (l *Ledger) flush() (size int) {
	for _, t := range l.tables() {
		size += t.flush()
	}
	return size
}

// A storedTable is a table of any type, as far as storing it goes.
type storedTable interface {
	flush() (size int)
	appendJSON(data []byte, name string) []byte
	appendIndex(data []byte) []byte
	readIndex(*indexReader)
}

// tables returns l's tables in the order in which they are stored.
func (l *Ledger) tables() [6]storedTable {
	return [...]storedTable{&l.Leases, &l.Agents, &l.Losses, &l.Published, &l.Journal.events, &l.Outbox}
}

func (t *Table[T]) appendJSON(data []byte, name string) []byte {
	data = append(data, ",\n\""+name+"\":["...)
	for i := range t.rows {
		if i > 0 {
			data = append(data, ',')
		}
		data = append(append(data, '\n'), t.rows[i].text...)
	}
	return append(data, ']')
}

func (doc *document) validate() error {
	if slices.Contains(doc.Leases, nil) || slices.Contains(doc.Waiters, nil) || slices.Contains(doc.Agents, nil) ||
		slices.Contains(doc.Losses, nil) || slices.Contains(doc.Published, nil) || slices.Contains(doc.Sessions, nil) ||
		slices.Contains(doc.Events, nil) || slices.Contains(doc.Outbox, nil) {
		return errors.New("it has a null entry")
	}
	records := slices.Concat(doc.Leases, doc.Waiters)
	if err := CheckRecords(records); err != nil {
		return err
	}
	for _, r := range records {
		if err := r.validate(); err != nil {
			return fmt.Errorf("lease %.20q: %w", r.ID, err)
		}
	}
	if slices.ContainsFunc(doc.Sessions, func(s *Session) bool { return len(s.IDs) == 0 }) {
		return errors.New("it has a session without an id")
	}
	for _, a := range doc.Agents {
		if err := CheckStoredName(a.Name); err != nil {
			return err
		}
	}
	for _, s := range doc.Journal.Segments {
		rest, ok := strings.CutPrefix(s.Name, SegmentPrefix)
		if !ok || rest == "" || strings.Trim(rest, "0123456789abcdef-") != "" {
			return fmt.Errorf("bad segment name %.40q", s.Name)
		}
	}
	return nil
}
