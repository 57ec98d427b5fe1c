package lines

import (
	"encoding/binary"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// An outline stands for a text in a diff. For each line it has a hash that ignores
// spaces, whose lowest bit says whether the line has words, and then one that does not.
type outline []byte

const outlineWidth = 8

// A precision is how many bytes of each line of an outline are compared.
type precision int

const (
	ignoringSpace precision = outlineWidth / 2
	exactly       precision = outlineWidth
)

// outlineOf takes CRLF for LF, since git may have turned one into the other.
func outlineOf(text string) outline {
	const basis, prime = 2166136261, 16777619 // FNV-1a
	o := make(outline, 0, outlineWidth*(strings.Count(text, "\n")+1))
	for line := range strings.Lines(strings.ReplaceAll(text, "\r\n", "\n")) {
		var loose, exact, words uint32 = basis, basis, 0
		for _, c := range []byte(line) {
			if exact = (exact ^ uint32(c)) * prime; c > ' ' {
				loose = (loose ^ uint32(c)) * prime
			}
			if c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' {
				words = 1
			}
		}
		o = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(o, loose&^1|words), exact)
	}
	return o
}

func (o outline) lines() int { return len(o) / outlineWidth }

func (o outline) hasWords(line int) bool { return o[line*outlineWidth]&1 == 1 }

// diff leaves the lines that both start and end with, which are nearly all, out of the search.
func (o outline) diff(other outline, p precision) []lcs.Diff {
	a, b := string(o), string(other)
	at := func(s string, line int) string { return s[line*outlineWidth:][:p] }
	start, aEnd, bEnd := 0, o.lines(), other.lines()
	for start < min(aEnd, bEnd) && at(a, start) == at(b, start) {
		start++
	}
	for start < min(aEnd, bEnd) && at(a, aEnd-1) == at(b, bEnd-1) {
		aEnd, bEnd = aEnd-1, bEnd-1
	}
	middle := func(s string, end int) *Text {
		t := &Text{has: map[string]bool{}}
		for line := start; line < end; line++ {
			t.Lines, t.has[at(s, line)] = append(t.Lines, at(s, line)), true
		}
		return t
	}
	hunks := Diff(middle(a, aEnd), middle(b, bEnd))
	for i, h := range hunks {
		hunks[i] = lcs.Diff{Start: h.Start + start, End: h.End + start, ReplStart: h.ReplStart + start, ReplEnd: h.ReplEnd + start}
	}
	return hunks
}
