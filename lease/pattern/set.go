package pattern

import (
	"iter"
	"slices"
	"sort"
	"strings"
)

// few is the most members for which a scan is quicker than a binary search.
const few = 8

// A Set finds, among many patterns, the few that are worth comparing with another.
// It never changes, and is safe for concurrent use. A nil Set is empty.
type Set struct {
	members []member
	// One group has the members whose prefix is longer than their suffix, and one the rest. In a single
	// group, a/** would be a candidate in every search by suffix, and **/b in every search by prefix.
	groups []group
}

type member struct {
	Bounds
	pattern Pattern
}

// A group has the same members in two orders. A search takes whichever leaves fewer candidates.
type group struct{ byPrefix, bySuffix index }

// NewSet returns the set of the given patterns.
func NewSet(patterns ...Pattern) *Set {
	s := &Set{members: make([]member, 0, len(patterns))}
	for _, p := range patterns {
		if p.text != "" {
			s.members = append(s.members, member{p.Bounds(), p})
		}
	}
	if len(s.members) <= few {
		return s
	}
	var heads, tails []*member
	for i := range s.members {
		if m := &s.members[i]; len(m.Prefix) >= len(m.Suffix) {
			heads = append(heads, m)
		} else {
			tails = append(tails, m)
		}
	}
	for _, members := range [][]*member{heads, tails} {
		s.groups = append(s.groups, group{
			byPrefix: newIndex(members, func(m *member) string { return m.Prefix }),
			bySuffix: newIndex(members, func(m *member) string { return string(appendReversed(nil, m.Suffix)) }),
		})
	}
	return s
}

// Near yields the members that may overlap a pattern with the bounds b, in no particular order.
// It never leaves out one that does; use [Overlap] for the exact answer.
func (s *Set) Near(b Bounds) iter.Seq[Pattern] {
	return func(yield func(Pattern) bool) { s.near(b, yield) }
}

func (s *Set) near(b Bounds, yield func(Pattern) bool) {
	switch {
	case s == nil:
	case s.groups != nil:
		s.search(b, yield)
	default:
		for i := range s.members {
			if m := &s.members[i]; m.near(b) && !yield(m.pattern) {
				return
			}
		}
	}
}

func (s *Set) search(b Bounds, yield func(Pattern) bool) {
	var text [2][128]byte
	prefix, suffix := append(text[0][:0], b.Prefix...), appendReversed(text[1][:0], b.Suffix)
	for _, g := range s.groups {
		var room [2][8]index
		runs, count := g.byPrefix.candidates(room[0][:0], prefix)
		if count > few {
			if others, n := g.bySuffix.candidates(room[1][:0], suffix); n < count {
				runs = others
			}
		}
		for _, run := range runs {
			for _, e := range run {
				if e.near(b) && !yield(e.pattern) {
					return
				}
			}
		}
	}
}

// Touches reports whether [Set.Near] would yield anything.
func (s *Set) Touches(b Bounds) bool {
	for range s.Near(b) {
		return true
	}
	return false
}

// Match reports whether any member matches path.
func (s *Set) Match(path string) bool {
	path = Fold(path)
	for p := range s.Near(Bounds{Prefix: path, Suffix: path}) {
		if p.matchFolded(path) {
			return true
		}
	}
	return false
}

// An index is members sorted by a key, and is searched as a trie would be.
type index []entry

type entry struct {
	key string
	*member
}

func newIndex(members []*member, key func(*member) string) index {
	x := make(index, len(members))
	for i, m := range members {
		x[i] = entry{key(m), m}
	}
	slices.SortFunc(x, func(a, b entry) int { return strings.Compare(a.key, b.key) })
	return x
}

// candidates appends runs that hold every entry whose key starts with key or is the start of it,
// and counts their entries.
func (x index) candidates(runs []index, key []byte) (_ []index, count int) {
	// Every key left in x starts with key[:depth].
	for depth := 0; depth < len(key) && len(x) > few; depth++ {
		if len(x[0].key) == depth {
			n := sort.Search(len(x), func(i int) bool { return len(x[i].key) > depth })
			runs, count, x = append(runs, x[:n]), count+n, x[n:]
		}
		if c := key[depth]; len(x) > 0 && (x[0].key[depth] != c || x[len(x)-1].key[depth] != c) {
			x = x[sort.Search(len(x), func(i int) bool { return x[i].key[depth] >= c }):]
			x = x[:sort.Search(len(x), func(i int) bool { return x[i].key[depth] > c })]
		}
	}
	return append(runs, x), count + len(x)
}

func appendReversed(b []byte, s string) []byte {
	b = append(b, s...)
	slices.Reverse(b[len(b)-len(s):])
	return b
}
