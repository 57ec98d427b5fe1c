package pattern

import (
	"strings"
	"unicode/utf8"
)

// Bounds sum a pattern up, so that an index can rule it out without parsing it: every path that it
// matches, once folded, starts with Prefix and ends with Suffix. The two may overlap, and for a
// literal both are the whole path. They are always valid UTF-8. The zero value rules nothing out.
type Bounds struct{ Prefix, Suffix string }

// Bounds returns p's bounds.
func (p Pattern) Bounds() Bounds {
	if p.glob != nil {
		return p.glob.bounds
	}
	return newBounds(p.folded, p.folded)
}

// newBounds stops short of bytes that are not UTF-8, so that bounds can be stored as text.
func newBounds(prefix, suffix string) Bounds {
	if !utf8.ValidString(prefix) {
		prefix = prefix[:strings.IndexRune(prefix, utf8.RuneError)]
	}
	if !utf8.ValidString(suffix) {
		suffix = strings.ToValidUTF8(suffix, "\x00")
		suffix = suffix[strings.LastIndexByte(suffix, 0)+1:]
	}
	return Bounds{prefix, suffix}
}

// findBounds takes the folded literal text at the two ends of the pattern. A slash next to **
// need not be in the path: a/** matches a, and **/b matches b.
func (g *glob) findBounds(head, tail string) Bounds {
	if dir, ok := strings.CutSuffix(head, "/"); ok && g.match(dir) {
		head = dir
	}
	if name, ok := strings.CutPrefix(tail, "/"); ok && head == "" {
		tail = name
	}
	return newBounds(head, tail)
}

// meets reports whether one path could lie within both bounds.
func (b Bounds) meets(c Bounds) bool {
	p, s := min(len(b.Prefix), len(c.Prefix)), min(len(b.Suffix), len(c.Suffix))
	return b.Prefix[:p] == c.Prefix[:p] && b.Suffix[len(b.Suffix)-s:] == c.Suffix[len(c.Suffix)-s:]
}
