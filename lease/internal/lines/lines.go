// Package lines compares versions of a text file, line by line.
package lines

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A Text is a version of a file, as lines.
type Text struct {
	Lines []string
	has   map[string]bool
	pairs map[uint64]bool // the hash of each two neighbouring lines
	// Sum adds those hashes up. Git merges two edits cleanly only if a line
	// stands between them, so an edit moves the sum by the same amount
	// wherever it is replayed. That amount is the edit's fingerprint.
	Sum uint64
}

// New returns nil for what git takes to be binary.
func New(content string) *Text {
	if strings.Contains(content[:min(len(content), 8000)], "\x00") {
		return nil
	}
	lines := slices.Collect(strings.Lines(content))
	t := &Text{Lines: lines, has: make(map[string]bool, len(lines)), pairs: make(map[uint64]bool, len(lines))}
	previous := ""
	for _, line := range append(lines, "") {
		hash := fnv.New64a()
		hash.Write([]byte(previous + "\x00" + line))
		pair := hash.Sum64()
		pair = (pair ^ pair>>32) * 0x9e3779b97f4a7c15 // FNV alone is too near linear to be added up
		pair ^= pair >> 32
		t.has[line], t.pairs[pair] = true, true
		t.Sum += pair
		previous = line
	}
	return t
}

// Includes reports whether t has the edit that turns base into edited, among
// any others: whether edited lies on a shortest way from base to t.
func (t *Text) Includes(base, edited *Text) bool {
	saysSomething := false
	for _, line := range edited.Lines {
		if !base.has[line] {
			if !t.has[line] {
				return false
			}
			saysSomething = saysSomething || strings.ContainsFunc(line, unicode.IsLetter) || strings.ContainsFunc(line, unicode.IsDigit)
		}
	}
	// A rewrite of the same place also removes those lines, and may well add a
	// brace or a blank line. Such an edit counts only with the same neighbours.
	if !saysSomething {
		for pair := range edited.pairs {
			if !base.pairs[pair] && !t.pairs[pair] {
				return false
			}
		}
	}
	return distance(base, t) == distance(base, edited)+distance(edited, t)
}

// distance counts the lines to remove and add to turn a into b.
func distance(a, b *Text) int {
	n := 0
	for _, h := range Diff(a, b) {
		n += h.End - h.Start + h.ReplEnd - h.ReplStart
	}
	return n
}

// Diff compares two texts. The search is exact only for short edits, so the
// lines that cannot match, which are most of any edit, are kept out of it.
func Diff(a, b *Text) []lcs.Diff {
	aLines, aAt := a.sharedWith(b)
	bLines, bAt := b.sharedWith(a)
	var result []lcs.Diff
	var x, y int // in the shared lines
	var next lcs.Diff
	end := lcs.Diff{Start: len(aLines), End: len(aLines), ReplEnd: len(bLines)}
	matchAt := func(i, j int) {
		if next.End, next.ReplEnd = i, j; next.Start < i || next.ReplStart < j {
			result = append(result, next)
		}
		next = lcs.Diff{Start: i + 1, ReplStart: j + 1}
	}
	for _, d := range append(lcs.DiffLines(aLines, bLines), end) {
		for ; x < d.Start; x, y = x+1, y+1 {
			matchAt(aAt[x], bAt[y])
		}
		x, y = d.End, d.ReplEnd
	}
	matchAt(len(a.Lines), len(b.Lines))
	return result
}

func (t *Text) sharedWith(other *Text) (lines []string, at []int) {
	for i, line := range t.Lines {
		if other.has[line] {
			lines, at = append(lines, line), append(at, i)
		}
	}
	return lines, at
}

// A Range is the lines from Start up to End, counted from 0. An empty one is the
// place from which lines were removed.
type Range struct{ Start, End int }

// Touches reports whether two ranges overlap or are neighbours, which git cannot merge.
func (r Range) Touches(other Range) bool { return r.Start <= other.End && other.Start <= r.End }

// Changed returns where after differs from before, numbered as in after.
func Changed(before, after *Text) (ranges []Range) {
	for _, h := range Diff(before, after) {
		ranges = append(ranges, Range{h.ReplStart, h.ReplEnd})
	}
	return ranges
}

// Follow returns where ranges of one text are in another.
func Follow(ranges []Range, from, to *Text) []Range {
	hunks := Diff(from, to)
	follow := func(line int, end bool) int {
		shift := 0
		for _, h := range hunks {
			if h.Start > line || h.Start == line && (end || h.End > line) {
				break
			}
			shift = h.ReplEnd - h.End
			if h.End > line { // the line is within the hunk
				return h.ReplStart + min(line-h.Start, h.ReplEnd-h.ReplStart)
			}
		}
		return line + shift
	}
	followed := make([]Range, len(ranges))
	for i, r := range ranges {
		start := follow(r.Start, false)
		followed[i] = Range{start, max(start, follow(r.End, true))}
	}
	return followed
}

// maxRanges keeps a list of ranges to part of a line.
const maxRanges = 5

// Format words ranges as people count lines, such as "12-30, 41".
func Format(ranges []Range) string {
	var list []string
	for _, r := range ranges[:min(len(ranges), maxRanges)] {
		span := strconv.Itoa(r.Start + 1)
		if r.End > r.Start+1 {
			span += "-" + strconv.Itoa(r.End)
		}
		list = append(list, span)
	}
	if more := len(ranges) - maxRanges; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(list, ", "), more)
	}
	return strings.Join(list, ", ")
}
