package pattern

import (
	"strings"
	"unicode/utf8"
)

// Bounds sum a pattern up, so that an index can rule it out without parsing it: every path that it
// matches, once folded, starts with Prefix, has Infix in it, and ends with Suffix. They may overlap:
// for a literal, Prefix and Suffix are both the whole path. They are always valid UTF-8. The zero
// value rules nothing out.
type Bounds struct{ Prefix, Infix, Suffix string }

// Bounds returns p's bounds.
func (p Pattern) Bounds() Bounds {
	if p.glob != nil {
		return p.glob.bounds
	}
	return newBounds(p.folded, p.folded)
}

// newBounds shortens prefix and suffix to leave out bytes that are not UTF-8, so bounds are text.
func newBounds(prefix, suffix string) Bounds {
	if !utf8.ValidString(prefix) {
		prefix = prefix[:strings.IndexRune(prefix, utf8.RuneError)]
	}
	if !utf8.ValidString(suffix) {
		suffix = strings.ToValidUTF8(suffix, "\x00")
		suffix = suffix[strings.LastIndexByte(suffix, 0)+1:]
	}
	return Bounds{Prefix: prefix, Suffix: suffix}
}

// findBounds takes the folded literal text at the two ends of the pattern, and the longest in
// between. A slash next to ** need not be in the path: a/** matches a, and **/b matches b.
func (g *glob) findBounds(terms []term) Bounds {
	head, tail := terms[0].folded, terms[len(terms)-1].folded
	if dir, ok := strings.CutSuffix(head, "/"); ok && g.match(dir) {
		head = dir
	}
	if name, ok := strings.CutPrefix(tail, "/"); ok && head == "" {
		tail = name
	}
	b := newBounds(head, tail)
	for i := 1; i < len(terms)-1; i++ {
		if text := strings.Trim(terms[i].folded, "/"); len(text) > len(b.Infix) && utf8.ValidString(text) {
			b.Infix = text
		}
	}
	return b
}

// compatible reports whether one path could have both prefixes and both suffixes.
func (b Bounds) compatible(c Bounds) bool {
	p, s := min(len(b.Prefix), len(c.Prefix)), min(len(b.Suffix), len(c.Suffix))
	return b.Prefix[:p] == c.Prefix[:p] && b.Suffix[len(b.Suffix)-s:] == c.Suffix[len(c.Suffix)-s:]
}

// near reports whether one of m's paths could lie within b.
func (m *member) near(b Bounds) bool {
	return m.compatible(b) && (m.pattern.glob != nil || strings.Contains(m.pattern.folded, b.Infix))
}
