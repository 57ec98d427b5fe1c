package ledger

import (
	"cmp"
	"encoding/json"
	"slices"
)

// A Table holds values that stay encoded until a decision asks for them, so
// that a claim among 10,000 leases decodes and encodes only the few it is about.
type Table[T summarizer] struct {
	rows []row[T]

	scans  int // by Near, since a row was last removed
	sorted sorted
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

// decodeIf decodes the rows whose text passes test.
func (t *Table[T]) decodeIf(test func(text string) bool) {
	for i := range t.rows {
		if r := &t.rows[i]; r.value == nil && test(r.text) {
			r.decode()
		}
	}
}

func (t *Table[T]) decoded() []*T { return t.where(func(*summary) bool { return false }) }

// All returns every value.
func (t *Table[T]) All() []*T {
	return t.where(func(*summary) bool { return true })
}

// summaries yields the summary of each value, and decodes none.
func (t *Table[T]) summaries(yield func(*summary) bool) {
	for i := range t.rows {
		r := &t.rows[i]
		if r.value != nil {
			r.summary = (*r.value).summarize()
		}
		if !yield(&r.summary) {
			return
		}
	}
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
	*t = Table[T]{rows: slices.DeleteFunc(t.rows, func(r row[T]) bool { return r.value != nil && gone[r.value] })}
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

// keepNewest removes the rows that pass test, other than the n that expire last.
func (t *Table[T]) keepNewest(n int, test func(*summary) bool) {
	var found []*summary
	for s := range t.summaries {
		if test(s) {
			found = append(found, s)
		}
	}
	if len(found) <= n {
		return
	}
	slices.SortStableFunc(found, func(a, b *summary) int { return cmp.Compare(a.expires, b.expires) })
	old := map[*summary]bool{}
	for _, s := range found[:len(found)-n] {
		old[s] = true
	}
	var kept []row[T]
	for i := range t.rows {
		if !old[&t.rows[i].summary] {
			kept = append(kept, t.rows[i])
		}
	}
	*t = Table[T]{rows: kept}
}
