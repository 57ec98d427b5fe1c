package pattern

import (
	"slices"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Overlap reports whether some path matches both a and b, and gives such a path. Where the example
// comes from a pattern's literal text it has that text's letter case.
//
// The answer is exact, but for one corner where it errs towards overlap: patterns that split a
// single character between them, as "e?" and "?\u0301" do with a letter and its accent.
func Overlap(a, b Pattern) (example string, ok bool) {
	if a.glob != nil && b.glob == nil {
		a, b = b, a
	}
	if a.glob == nil {
		if !b.matchFolded(a.folded) {
			return "", false
		}
		return a.Path()
	}
	if !a.glob.segments.compatible(&b.glob.segments) || !a.glob.bounds.compatible(b.glob.bounds) {
		return "", false
	}
	s := search{a: a.glob, b: b.glob, marks: a.glob.hasMarks() || b.glob.hasMarks()}
	s.seen = make(bitset, words(len(s.a.nodes)*len(s.b.nodes)*int(progresses)))
	if !s.from(s.a.start, s.b.start, atStart) {
		return "", false
	}
	return string(s.path[:len(s.path)-1]), true
}

func (g *glob) hasMarks() bool {
	return slices.ContainsFunc(g.nodes, func(n node) bool { return n.op == opRune && isMark(n.arg) })
}

// isMark reports whether r could combine with the rune before it.
func isMark(r rune) bool {
	return r >= utf8.RuneSelf && (isRaw(r) || !norm.NFC.PropertiesString(string(r)).BoundaryBefore())
}

// progress says what the example's last segment has so far, so that none ends up empty, "." or "..".
type progress int32

const (
	atStart progress = iota
	oneDot
	twoDots
	named
	progresses
)

func (p progress) after(r rune) (_ progress, ok bool) {
	switch r {
	case '/':
		return atStart, p == named
	case '.':
		return min(p+1, named), true
	}
	return named, true
}

// A search walks two automata in step, depth first. It enters each pair of states at most once for
// each kind of progress, which bounds its time and memory by the product of their sizes.
type search struct {
	a, b  *glob
	marks bool
	seen  bitset
	path  []byte
}

// from reports whether the path so far can be completed from states i and j, and if so does it.
func (s *search) from(i, j int32, p progress) bool {
	if i == 0 && j == 0 {
		return len(s.path) > 0
	}
	state := (int32(p)*int32(len(s.a.nodes))+i)*int32(len(s.b.nodes)) + j
	if s.seen.has(state) {
		return false
	}
	s.seen.add(state)

	m, n := s.a.nodes[i], s.b.nodes[j]
	switch {
	case m.op == opFork:
		return s.from(m.next, j, p) || s.from(m.arg, j, p)
	case n.op == opFork:
		return s.from(i, n.next, p) || s.from(i, n.arg, p)
	case m.loops() && n.loops():
		return s.fill(i, j, p)
	case m.endsDeep(): // Reading first makes src/a/x, not src/a, the example for two subtrees.
		return s.read(m, n, i, n.next, p) || s.from(m.next, j, p)
	case n.endsDeep():
		return s.read(m, n, m.next, j, p) || s.from(i, n.next, p)
	case m.loops():
		return s.from(m.next, j, p) || s.read(m, n, i, n.next, p)
	case n.loops():
		return s.from(i, n.next, p) || s.read(m, n, m.next, j, p)
	}
	return s.read(m, n, m.next, n.next, p)
}

// fill goes on from two states that are both * or **. They never need to read more than one rune
// together. That rune makes the segment a valid name, and keeps a combining mark that follows from
// joining the letter before it.
func (s *search) fill(i, j int32, p progress) bool {
	length := len(s.path)
	if s.marks {
		s.path = append(s.path, '_')
	} else if p != named {
		s.path = append(s.path, 'x')
	}
	if s.from(s.a.nodes[i].next, j, named) || s.from(i, s.b.nodes[j].next, named) {
		return true
	}
	s.path = s.path[:length]
	return false
}

// read adds a rune that both m and n can read, and goes on from states i and j.
func (s *search) read(m, n node, i, j int32, p progress) bool {
	r, ok := s.shared(m, n)
	if !ok {
		return false
	}
	if p, ok = p.after(r); !ok {
		return false
	}
	length := len(s.path)
	if s.path = encode(s.path, r); s.from(i, j, p) {
		return true
	}
	s.path = s.path[:length]
	return false
}

func (s *search) shared(m, n node) (rune, bool) {
	switch {
	case m.op == opAccept || n.op == opAccept:
		return 0, false
	case m.op == opRune:
		return m.given, s.b.reads(n, m.arg)
	case n.op == opRune:
		return n.given, s.a.reads(m, n.arg)
	case m.op != opClass && n.op != opClass:
		if s.marks {
			return '_', true
		}
		return 'x', true
	}
	a, b := []span{{0, utf8.MaxRune}}, []span{{0, utf8.MaxRune}}
	if m.op == opClass {
		a = s.a.classes[m.arg].spans
	}
	if n.op == opClass {
		b = s.b.classes[n.arg].spans
	}
	return sharedRune(a, b)
}
