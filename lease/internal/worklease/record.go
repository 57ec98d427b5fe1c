package worklease

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// The two kinds of line in a registry, with their fields in the order that worklease writes them.
type (
	claimRecord struct {
		ID         string    `json:"id"`
		Agent      string    `json:"agent"`
		Globs      []string  `json:"globs"`
		Intent     string    `json:"intent"`
		TTLSeconds float64   `json:"ttl_seconds"` // 1800.0 is 1800 to worklease
		Created    timestamp `json:"created"`
		Expires    timestamp `json:"expires"`
		Status     string    `json:"status"`
		ReleasedBy string    `json:"released_by,omitempty"`
		ReleasedAt timestamp `json:"released_at,omitzero"`
	}
	releaseRecord struct {
		Type    string    `json:"type"`
		ClaimID string    `json:"claim_id"`
		Agent   string    `json:"agent"`
		At      timestamp `json:"at"`
		ID      string    `json:"id"`
	}
)

// A timestamp is written in UTC with milliseconds, and read with any offset.
type timestamp time.Time

func (t timestamp) IsZero() bool { return time.Time(t).IsZero() }

func (t timestamp) String() string { return time.Time(t).UTC().Format("2006-01-02T15:04:05.000Z") }

func (t timestamp) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

func (t *timestamp) UnmarshalText(text []byte) error {
	// RFC 3339 allows a space for the T, and date +%z leaves the colon out of the offset.
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if parsed, err := time.Parse(layout, strings.Replace(string(text), " ", "T", 1)); err == nil {
			*t = timestamp(parsed.UTC())
			return nil
		}
	}
	return fmt.Errorf("%.40q is not a time with a zone, like 2026-01-05T09:00:00Z", text)
}

// An object is a line as it was written. An id covers every field, even one that we do not know.
type object map[string]any

func recordID[R claimRecord | releaseRecord](record R) string {
	var o object
	_ = json.Unmarshal(appendLine(nil, record), &o) // It was only just encoded.
	return o.contentID()
}

// contentID hashes the object without its id, as compact JSON with sorted keys.
func (o object) contentID() string {
	delete(o, "id")
	sum := sha256.Sum256(bytes.TrimSuffix(appendLine(nil, o), []byte("\n")))
	return hex.EncodeToString(sum[:])
}

// hasID reports whether id is the object's, either as it stands or with its times as worklease
// spells them: a tool that rewrites Z as +00:00 has not changed the record.
func (o object) hasID(id string) bool {
	if o.contentID() == id {
		return true
	}
	for _, field := range [...]string{"created", "expires", "at"} {
		var t timestamp
		if text, ok := o[field].(string); ok && t.UnmarshalText([]byte(text)) == nil {
			o[field] = t.String()
		}
	}
	return o.contentID() == id
}

// appendLine encodes v as JavaScript does, which escapes less than Go.
func appendLine[V claimRecord | releaseRecord | object](lines []byte, v V) []byte {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // None of these types has a value that JSON cannot hold.
	if !bytes.Contains(b.Bytes(), []byte(`\u`)) {
		return append(lines, b.Bytes()...)
	}
	plain := strings.NewReplacer(`\\`, `\\`, `\u2028`, "\u2028", `\u2029`, "\u2029", `\ufffd`, "\ufffd")
	return append(lines, plain.Replace(b.String())...)
}
