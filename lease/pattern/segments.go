package pattern

import (
	"slices"
	"strings"
)

// segments has the bounds of those of a glob's segments whose place in a path is certain.
// They tell **/a/*.go from **/b/*.go a hundred times sooner than a search does.
type segments struct {
	first []Bounds // up to the first segment that may stand for several
	last  []Bounds // likewise, from the end backwards
}

// A segment is what is known of the terms between two slashes.
type segment struct {
	Bounds
	begun, text bool
	stars       int
	slash       bool // in its braces
}

// single reports whether s stands for exactly one segment of a path.
func (s segment) single() bool { return !s.slash && (s.text || s.stars < 2) }

func (s *segment) addText(text string) {
	if !s.begun {
		s.Prefix = text
	}
	s.Suffix, s.begun, s.text = text, true, s.text || text != ""
}

func (s *segment) addWildcard(t term) {
	s.Suffix, s.begun = "", true
	s.slash = s.slash || strings.Contains(t.folded, "/")
	if t.kind == starTerm {
		s.stars++
	}
	for _, alternative := range t.alternatives {
		for _, inner := range alternative {
			s.addWildcard(inner)
		}
	}
}

func findSegments(terms []term) (found segments) {
	var s segment
	certain := true
	finish := func() {
		if !s.single() {
			certain, found.last = false, found.last[:0]
		} else if found.last = append(found.last, s.Bounds); certain {
			found.first = append(found.first, s.Bounds)
		}
		s = segment{}
	}
	for _, t := range terms {
		if t.kind != textTerm {
			s.addWildcard(t)
			continue
		}
		for text, more := t.folded, true; more; {
			var part string
			part, text, more = strings.Cut(text, "/")
			if s.addText(part); more {
				finish()
			}
		}
	}
	finish()
	slices.Reverse(found.last)
	return found
}

// compatible reports whether one path could have the segments of both.
func (s *segments) compatible(t *segments) bool {
	return inStep(s.last, t.last) && inStep(s.first, t.first)
}

func inStep(a, b []Bounds) bool {
	for i := range min(len(a), len(b)) {
		if !a[i].compatible(b[i]) {
			return false
		}
	}
	return true
}
