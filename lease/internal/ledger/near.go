package ledger

import (
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/git-dibs/git-dibs/lease/pattern"
)

// Most decisions look for a few patterns, and a scan is quickest for those. One that
// goes on asking, as for each of 10,000 files, has the patterns sorted first.
const scansBeforeSorting = 8

// Near returns the values that have a pattern which may overlap one in set.
func (t *Table[T]) Near(set *pattern.Set) []*T {
	if t.scans++; t.scans > scansBeforeSorting {
		if found, ok := t.search(set); ok {
			return found
		}
	}
	return t.where(func(s *summary) bool {
		for b := range s.eachBounds {
			if set.Touches(b) {
				return true
			}
		}
		return false
	})
}

func (s *summary) eachBounds(yield func(pattern.Bounds) bool) {
	for rest := s.bounds; rest != ""; {
		var b pattern.Bounds
		b.Prefix, rest, _ = strings.Cut(rest, "\x00")
		b.Infix, rest, _ = strings.Cut(rest, "\x00")
		b.Suffix, rest, _ = strings.Cut(rest, "\x00")
		if !yield(b) {
			return
		}
	}
}

func boundsOf(patterns []pattern.Pattern) string {
	var s strings.Builder
	for _, p := range patterns {
		b := p.Bounds()
		s.WriteString(b.Prefix + "\x00" + b.Infix + "\x00" + b.Suffix + "\x00")
	}
	return s.String()
}

// sorted has the bounds of a table's first rows. It stays true until a row is removed,
// since patterns only ever leave a value.
type sorted struct {
	rows     int
	byPrefix postings
	bySuffix postings // those without a prefix
}

// A posting says that a row has a pattern with these bounds.
type posting struct {
	key string
	row int
	pattern.Bounds
}

type postings []*posting // by key

// search is Near by way of sorted bounds. It gives up if a scan would be quicker.
func (t *Table[T]) search(set *pattern.Set) (found []*T, ok bool) {
	t.sortNewRows()
	var rows []int
	effort := len(t.sorted.byPrefix) + len(t.sorted.bySuffix)
	visit := func(p *posting) bool {
		if set.Touches(p.Bounds) {
			rows = append(rows, p.row)
		}
		effort--
		return effort >= 0
	}
	for p := range members(set) {
		if b := p.Bounds(); !t.sorted.byPrefix.each(b.Prefix, visit) || !t.sorted.bySuffix.each(reversed(b.Suffix), visit) {
			return nil, false
		}
	}
	slices.Sort(rows)
	for _, i := range slices.Compact(rows) {
		t.rows[i].decode()
		found = append(found, t.rows[i].value)
	}
	return found, true
}

func (t *Table[T]) sortNewRows() {
	var heads, tails postings
	for s := &t.sorted; s.rows < len(t.rows); s.rows++ {
		r := &t.rows[s.rows]
		if r.value != nil {
			r.summary = (*r.value).summarize()
		}
		for b := range r.eachBounds {
			if b.Prefix != "" {
				heads = append(heads, &posting{b.Prefix, s.rows, b})
			} else {
				tails = append(tails, &posting{reversed(b.Suffix), s.rows, b})
			}
		}
	}
	t.sorted.byPrefix.add(heads)
	t.sorted.bySuffix.add(tails)
}

func (all *postings) add(more postings) {
	if len(more) > 100 {
		*all = append(*all, more...)
		slices.SortFunc(*all, func(a, b *posting) int { return strings.Compare(a.key, b.key) })
		return
	}
	for _, p := range more {
		*all = slices.Insert(*all, len(*all)-len(all.from(p.key)), p)
	}
}

func (all postings) from(key string) postings {
	return all[sort.Search(len(all), func(i int) bool { return all[i].key >= key }):]
}

// each visits the postings whose key starts with key or is the start of it, and
// reports whether visit let it finish.
func (all postings) each(key string, visit func(*posting) bool) bool {
	for n := 0; n <= len(key) && len(all) > 0; n++ {
		all = all.from(key[:n])
		for ; len(all) > 0 && (all[0].key == key[:n] || strings.HasPrefix(all[0].key, key)); all = all[1:] {
			if !visit(all[0]) {
				return false
			}
		}
	}
	return true
}

func reversed(s string) string {
	b := []byte(s)
	slices.Reverse(b)
	return string(b)
}

func members(set *pattern.Set) iter.Seq[pattern.Pattern] { return set.Near(pattern.Bounds{}) }

// pairs yields each member of set with each of r's patterns that it may overlap.
func (r *Record) pairs(set *pattern.Set) iter.Seq2[pattern.Pattern, pattern.Pattern] {
	return func(yield func(member, held pattern.Pattern) bool) {
		if r.scans++; r.scans > scansBeforeSorting && smaller(set, len(r.Patterns)/8) {
			if r.set == nil {
				r.set = pattern.NewSet(r.Parsed()...)
			}
			for member := range members(set) {
				for held := range r.set.Near(member.Bounds()) {
					if !yield(member, held) {
						return
					}
				}
			}
			return
		}
		for _, held := range r.Parsed() {
			for member := range set.Near(held.Bounds()) {
				if !yield(member, held) {
					return
				}
			}
		}
	}
}

func smaller(set *pattern.Set, size int) bool {
	for range members(set) {
		if size--; size <= 0 {
			return false
		}
	}
	return true
}
