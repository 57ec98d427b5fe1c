package pattern

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A span is the runes from lo to hi, both included.
type span struct{ lo, hi rune }

// A class is a bracket expression. It is only ever asked about folded runes other than a slash.
type class struct {
	spans []span // what it matches, after case folding and any negation; sorted and disjoint
	key   string
}

// newClass reads what stands between the brackets, after any sign of negation.
func newClass(body string, negated bool) *class {
	key := []byte{'['}
	if negated {
		key = append(key, '!')
	}
	var spans []span
	for body = norm.NFC.String(body); body != ""; {
		var s span
		s, body = nextSpan(body)
		s = s.shifted()
		spans = append(spans, s)
		key = appendEscaped(key, s.lo, `\]-!^`)
		if s.hi > s.lo {
			key = appendEscaped(append(key, '-'), s.hi, `\]-!^`)
		}
	}
	spans = withFolded(merge(spans))
	if negated {
		spans = complement(spans)
	}
	return &class{spans: spans, key: string(append(key, ']'))}
}

func nextSpan(body string) (s span, rest string) {
	lo, size := next(body)
	rest = body[size:]
	if len(rest) < 2 || rest[0] != '-' {
		return span{lo, lo}, rest
	}
	hi, size := next(rest[1:])
	// As in doublestar, a range that runs backwards, like the t-i of [post-id], is its first rune.
	return span{lo, max(lo, hi)}, rest[1+size:]
}

// shifted turns A-Z into a-z, so that both have one key. A range such as A-z is left alone.
func (s span) shifted() span {
	shift := foldRune(s.lo) - s.lo
	if shift == 0 {
		return s
	}
	for r := s.lo; r <= s.hi; r++ {
		if foldRune(r) != r+shift {
			return s
		}
	}
	return span{s.lo + shift, s.hi + shift}
}

// withFolded adds to merged spans the folded form of each of their runes.
func withFolded(spans []span) []span {
	all := spans
	for _, s := range spans {
		for _, cased := range unicode.CaseRanges {
			if rune(cased.Lo) > s.hi {
				break
			}
			for r := max(s.lo, rune(cased.Lo)); r <= min(s.hi, rune(cased.Hi)); r++ {
				if f := foldRune(r); f < s.lo || f > s.hi {
					all = append(all, span{f, f})
				}
			}
		}
	}
	return merge(all)
}

func merge(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.lo, b.lo) })
	merged := spans[:1]
	for _, s := range spans[1:] {
		if last := &merged[len(merged)-1]; s.lo <= last.hi+1 {
			last.hi = max(last.hi, s.hi)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

func complement(spans []span) []span {
	var gaps []span
	lo := rune(0)
	for _, s := range append(spans, span{utf8.MaxRune + 1, utf8.MaxRune + 1}) {
		if lo < s.lo {
			gaps = append(gaps, span{lo, s.lo - 1})
		}
		lo = s.hi + 1
	}
	return gaps
}

func (c *class) has(r rune) bool {
	i, _ := slices.BinarySearchFunc(c.spans, r, func(s span, r rune) int { return cmp.Compare(s.hi, r) })
	return i < len(c.spans) && c.spans[i].lo <= r
}

// sharedRune finds a rune that a folded name can have and that both sets of spans hold, the more
// readable the better. A dot comes last, because "." and ".." are not valid segments.
func sharedRune(a, b []span) (rune, bool) {
	for _, within := range [...]span{
		{'x', 'z'},
		{'a', 'w'},
		{'0', '9'},
		{'_', '_'},
		{'!', '-'},
		{':', '~'},
		{0xa1, 0xd7ff},
		{0xe000, utf8.MaxRune},
		{1, ' '},
		{0x7f, 0xa0},
		{rawBase + 0x80, rawBase + 0xff},
		{'.', '.'},
	} {
		for i, j := 0, 0; i < len(a) && j < len(b); {
			for r := max(a[i].lo, b[j].lo, within.lo); r <= min(a[i].hi, b[j].hi, within.hi); r++ {
				if foldRune(r) == r && (r < utf8.RuneSelf || norm.NFC.IsNormalString(string(r))) {
					return r, true
				}
			}
			if a[i].hi < b[j].hi {
				i++
			} else {
				j++
			}
		}
	}
	return 0, false
}
