package work

import (
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A text is a version of a file, as lines.
type text struct {
	lines []string
	has   map[string]bool
	pairs map[uint64]bool // the hash of each two neighbouring lines
	// sum adds those hashes up. Git merges two edits cleanly only if a line
	// stands between them, so an edit moves the sum by the same amount
	// wherever it is replayed. That amount is the edit's fingerprint.
	sum uint64
}

// newText returns nil for what git takes to be binary.
func newText(content string) *text {
	if strings.Contains(content[:min(len(content), 8000)], "\x00") {
		return nil
	}
	lines := slices.Collect(strings.Lines(content))
	t := &text{lines: lines, has: make(map[string]bool, len(lines)), pairs: make(map[uint64]bool, len(lines))}
	previous := ""
	for _, line := range append(lines, "") {
		hash := fnv.New64a()
		hash.Write([]byte(previous + "\x00" + line))
		pair := hash.Sum64()
		pair = (pair ^ pair>>32) * 0x9e3779b97f4a7c15 // FNV alone is too near linear to be added up
		pair ^= pair >> 32
		t.has[line], t.pairs[pair] = true, true
		t.sum += pair
		previous = line
	}
	return t
}

// includes reports whether t has the edit that turns base into edited, among
// any others: whether edited lies on a shortest way from base to t.
func (t *text) includes(base, edited *text) bool {
	saysSomething := false
	for _, line := range edited.lines {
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
func distance(a, b *text) int {
	n := 0
	for _, h := range hunks(a, b) {
		n += h.End - h.Start + h.ReplEnd - h.ReplStart
	}
	return n
}

// hunks compares two texts. The search is exact only for short edits, so the
// lines that cannot match, which are most of any edit, are kept out of it.
func hunks(a, b *text) []lcs.Diff {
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
	matchAt(len(a.lines), len(b.lines))
	return result
}

func (t *text) sharedWith(other *text) (lines []string, at []int) {
	for i, line := range t.lines {
		if other.has[line] {
			lines, at = append(lines, line), append(at, i)
		}
	}
	return lines, at
}
