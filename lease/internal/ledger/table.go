package ledger

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A Table holds values that stay encoded until a decision asks for them, so
// that a claim among 10,000 leases decodes and encodes only the few it is about.
type Table[T summarizer] struct {
	rows []row[T]
}

type summarizer interface{ summarize() summary }

type row[T summarizer] struct {
	summary
	text  string // JSON
	value *T     // once set, summary and text may be out of date
}

// A summary is what can be known of a row without decoding it.
type summary struct {
	agent, session string
	expires, renew int64  // Unix milliseconds, or 0 for never
	bounds         string // each pattern's prefix, infix and suffix, each ended by NUL
}

func (r *row[T]) decode() {
	if r.value == nil {
		r.value = new(T)
		// We encoded this text, and the index has a checksum.
		_ = json.Unmarshal([]byte(r.text), r.value)
	}
}

// where returns the values whose summaries pass maybe, and all those that were
// already decoded. The caller applies the exact test.
func (t *Table[T]) where(maybe func(*summary) bool) []*T {
	var values []*T
	for i := range t.rows {
		r := &t.rows[i]
		if r.value == nil && maybe(&r.summary) {
			r.decode()
		}
		if r.value != nil {
			values = append(values, r.value)
		}
	}
	return values
}

// find returns the values whose summaries pass test.
func (t *Table[T]) find(test func(*summary) bool) []*T {
	return slices.DeleteFunc(t.where(test), func(v *T) bool {
		s := (*v).summarize()
		return !test(&s)
	})
}

// All returns every value.
func (t *Table[T]) All() []*T {
	return t.where(func(*summary) bool { return true })
}

// Near returns the values that have a pattern which may overlap one in set.
func (t *Table[T]) Near(set *pattern.Set) []*T {
	return t.where(func(s *summary) bool {
		for rest := s.bounds; rest != ""; {
			var b pattern.Bounds
			b.Prefix, rest, _ = strings.Cut(rest, "\x00")
			b.Infix, rest, _ = strings.Cut(rest, "\x00")
			b.Suffix, rest, _ = strings.Cut(rest, "\x00")
			if set.Touches(b) {
				return true
			}
		}
		return false
	})
}

// Len returns the number of values.
func (t *Table[T]) Len() int { return len(t.rows) }

// Add appends values.
func (t *Table[T]) Add(values ...*T) {
	for _, v := range values {
		t.rows = append(t.rows, row[T]{value: v})
	}
}

// Remove drops values that came from this table.
func (t *Table[T]) Remove(values ...*T) {
	if len(values) == 0 {
		return
	}
	gone := make(map[*T]bool, len(values))
	for _, v := range values {
		gone[v] = true
	}
	t.rows = slices.DeleteFunc(t.rows, func(r row[T]) bool { return r.value != nil && gone[r.value] })
}

// flush brings the text and summary of the decoded rows up to date, and
// returns the length of all the text.
func (t *Table[T]) flush() (size int) {
	for i := range t.rows {
		r := &t.rows[i]
		if r.value != nil {
			r.summary, r.text = (*r.value).summarize(), string(Marshal(r.value))
		}
		size += len(r.text)
	}
	return size
}

// size is about the length of all the text. It encodes only rows that are new,
// so that a decision may ask for it many times.
func (t *Table[T]) size() (size int) {
	for i := range t.rows {
		r := &t.rows[i]
		if r.text == "" {
			r.text = string(Marshal(r.value))
		}
		size += len(r.text)
	}
	return size
}

// TableOf returns a table of values.
func TableOf[T summarizer](values []*T) Table[T] {
	t := Table[T]{rows: make([]row[T], 0, len(values))}
	t.Add(values...)
	return t
}

// Marshal encodes a stored type, which cannot fail.
func Marshal[T any](v *T) []byte {
	data, _ := json.Marshal(v)
	return data
}

func boundsOf(patterns []pattern.Pattern) string {
	var s strings.Builder
	for _, p := range patterns {
		b := p.Bounds()
		s.WriteString(b.Prefix + "\x00" + b.Infix + "\x00" + b.Suffix + "\x00")
	}
	return s.String()
}
