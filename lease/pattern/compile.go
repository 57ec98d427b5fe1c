package pattern

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A glob is a pattern with wildcards or braces, as a nondeterministic automaton. Braces become
// forks and are never expanded, so its size follows the pattern's.
//
// The automaton reads a folded path with a slash added at the end. Every segment then ends alike,
// and "**/" is simply "nothing, or anything up to a slash".
type glob struct {
	nodes   []node // edges lead only to lower indexes, and node 0 accepts
	start   int32
	classes []*class

	key      string
	lead     string // the literal text that the pattern starts with, in its given spelling
	bounds   Bounds
	segments segments
	subtree  bool // the pattern is a literal folder and /**, or ** alone
}

type op uint8

const (
	opAccept op = iota
	opFork      // goes to next or arg, reading nothing; examples try next first
	opRune      // reads the rune arg
	opAny       // reads any rune but a slash
	opClass     // reads a rune of classes[arg]
	opStar      // reads any number of runes but slashes
	opDeep      // reads any number of runes
)

type node struct {
	op    op
	next  int32
	arg   int32
	given rune // how the pattern spelled an opRune
}

func (n node) loops() bool { return n.op == opStar || n.op == opDeep }

// endsDeep reports whether n is a ** at the end of its pattern, before only the added slash.
func (n node) endsDeep() bool { return n.op == opDeep && n.next == 1 }

// reads reports whether n can read the folded rune r.
func (g *glob) reads(n node, r rune) bool {
	switch n.op {
	case opRune:
		return n.arg == r
	case opAny, opStar:
		return r != '/'
	case opClass:
		return r != '/' && g.classes[n.arg].has(r)
	default:
		return n.op == opDeep
	}
}

// A compiler builds a glob from its end backwards, so that each node's successor already exists.
type compiler struct {
	*glob
	err error
}

func compile(terms []term) (*glob, error) {
	key := string(appendKey(make([]byte, 0, 64), terms, special))
	c := compiler{glob: &glob{key: key, lead: terms[0].text, nodes: make([]node, 1, len(key)+6)}}
	end := c.add(node{op: opRune, arg: '/', given: '/'})
	c.start = c.segment(c.sequence(terms, end))

	lead := terms[0].folded
	c.subtree = key == "**" || len(terms) == 3 && strings.HasSuffix(lead, "/") && strings.HasSuffix(key, "/**") &&
		terms[1].kind == starTerm
	c.bounds, c.segments = c.findBounds(terms), findSegments(terms)
	return c.glob, c.err
}

func (c *compiler) add(n node) int32 {
	c.nodes = append(c.nodes, n)
	return int32(len(c.nodes) - 1)
}

func (c *compiler) fork(first, second int32) int32 {
	return c.add(node{op: opFork, next: first, arg: second})
}

// sequence adds nodes that read terms and go on to next, and returns the first of them.
func (c *compiler) sequence(terms []term, next int32) int32 {
	for _, t := range slices.Backward(terms) {
		switch t.kind {
		case textTerm:
			next = c.text(t, next)
		case starTerm:
			next = c.add(node{op: opStar, next: next})
		case anyTerm:
			next = c.add(node{op: opAny, next: next})
		case classTerm:
			next = c.add(node{op: opClass, next: next, arg: int32(len(c.classes))})
			c.classes = append(c.classes, t.class)
		case braceTerm:
			entry := c.sequence(t.alternatives[0], next)
			for _, alternative := range t.alternatives[1:] {
				entry = c.fork(entry, c.sequence(alternative, next))
			}
			next = entry
		}
	}
	return next
}

func (c *compiler) text(t term, next int32) int32 {
	given := t.text
	if !isASCII(given) {
		// The given spelling is of use only if it lines up with the folded one, rune for rune.
		if given = norm.NFC.String(given); !strings.EqualFold(given, t.folded) {
			given = t.folded
		}
	}
	for folded := t.folded; folded != ""; {
		n := node{op: opRune, next: next}
		n.arg, folded = cutLast(folded)
		n.given, given = cutLast(given)
		if n.arg == '/' {
			n.next = c.segment(next)
		}
		next = c.add(n)
	}
	return next
}

func cutLast(s string) (r rune, rest string) {
	_, size := utf8.DecodeLastRuneInString(s)
	r, _ = decode(s[len(s)-size:])
	return r, s[:len(s)-size]
}

// segment is called for each node that starts a segment. It checks the segment, and returns the
// node to start at instead, which gives ** its meaning. That cannot be settled in the syntax:
// in {a/,b}**/c the stars are a whole segment under one alternative only.
func (c *compiler) segment(start int32) int32 {
	if n := c.nodes[start]; n.op == opRune && n.arg != '.' && n.arg != '/' {
		return start
	}
	for _, name := range [...]string{"", ".", ".."} {
		if c.ends(nil, start, name) != nil {
			c.err = segmentError(name)
		}
	}
	entry := start
	for _, slash := range c.ends(nil, start, "**") {
		deep, skip := c.add(node{op: opDeep, next: slash}), c.nodes[slash].next
		if skip == 0 {
			deep, skip = skip, deep // At the end, src/x is a better example than src.
		}
		if globstar := c.fork(skip, deep); c.nodes[start].op == opStar && slash == start-2 && c.nodes[start-1].op == opStar {
			entry = globstar // No alternative reads the stars otherwise.
		} else {
			entry = c.fork(globstar, entry)
		}
	}
	return entry
}

// ends appends the slashes that are reached from node i through just the dots and stars of name.
func (c *compiler) ends(slashes []int32, i int32, name string) []int32 {
	switch n := c.nodes[i]; {
	case n.op == opFork:
		return c.ends(c.ends(slashes, n.next, name), n.arg, name)
	case name == "":
		if n.op == opRune && n.arg == '/' && !slices.Contains(slashes, i) {
			return append(slashes, i)
		}
	case name[0] == '*' && n.op == opStar, name[0] == '.' && n.op == opRune && n.arg == '.':
		return c.ends(slashes, n.next, name[1:])
	}
	return slashes
}
