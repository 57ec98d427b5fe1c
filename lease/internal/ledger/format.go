package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
)

// Version is the format of the blobs that this package writes.
const Version = 1

// A stamp opens every blob.
type stamp struct {
	Version int    `json:"version"`
	Seq     int64  `json:"seq"`
	Nonce   string `json:"nonce"` // so that no blob's id ever comes back
}

func (s *stamp) advance() {
	s.Version, s.Nonce = Version, NewID()
	s.Seq++
}

func (s *stamp) version() int { return s.Version }

// unmarshal decodes a blob of a format that we know. A newer format may have
// any shape, so its version counts for more than a failure to decode it.
func unmarshal(data []byte, doc interface{ version() int }) error {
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
	Losses    []*loss        `json:"losses"`
	Published []*Publication `json:"published"`
	Events    []*Entry       `json:"events"`
	Outbox    []*Entry       `json:"outbox"`
}

// Decode reads a ledger's blob, and checks it as input from a stranger.
func Decode(data []byte) (*Ledger, error) {
	var doc document
	if err := unmarshal(data, &doc); err != nil {
		return nil, err
	}
	if err := doc.validate(); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	return &Ledger{
		head:      doc.head,
		leases:    tableOf(doc.Leases),
		agents:    tableOf(doc.Agents),
		losses:    tableOf(doc.Losses),
		published: tableOf(doc.Published),
		events:    tableOf(doc.Events),
		outbox:    tableOf(doc.Outbox),
	}, nil
}

// Encode returns the blob of l's next version, with a line for each row.
func (l *Ledger) Encode() []byte {
	l.advance()
	head := marshal(&l.head)
	data := make([]byte, 0, len(head)+l.flush()+2*len(l.leases.rows)+4096)
	data = append(data, bytes.TrimSuffix(head, []byte("}"))...)
	data = l.leases.appendJSON(data, "leases")
	data = l.agents.appendJSON(data, "agents")
	data = l.losses.appendJSON(data, "losses")
	data = l.published.appendJSON(data, "published")
	data = l.events.appendJSON(data, "events")
	data = l.outbox.appendJSON(data, "outbox")
	return append(data, "}\n"...)
}

func (l *Ledger) flush() (size int) {
	return l.leases.flush() + l.agents.flush() + l.losses.flush() + l.published.flush() + l.events.flush() + l.outbox.flush()
}

func (t *table[T]) appendJSON(data []byte, name string) []byte {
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
	patterns := 0
	for _, r := range records {
		patterns += len(r.Patterns)
	}
	if err := checkTotals(len(records), patterns, 0); err != nil {
		return err
	}
	for _, r := range records {
		if err := r.validate(); err != nil {
			return fmt.Errorf("lease %.20q: %w", r.ID, err)
		}
	}
	for _, s := range doc.Sessions {
		if len(s.IDs) == 0 {
			return errors.New("it has a session without an id")
		}
	}
	for _, a := range doc.Agents {
		if err := checkStoredName(a.Name); err != nil {
			return err
		}
	}
	return doc.Journal.validate()
}
