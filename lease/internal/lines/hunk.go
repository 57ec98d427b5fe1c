package lines

import (
	"hash/crc32"
	"math"
	"slices"
	"strings"
)

// A Hunk is where an edit changed a text, without what it wrote there.
type Hunk struct {
	At      int `json:"at"` // in the text as it was, counted from 0
	Removed int `json:"removed,omitempty"`
	Added   int `json:"added,omitempty"`
	// Sum tells whether two edits of one place wrote the same, which git merges.
	// It is too short to tell what that was.
	Sum uint8 `json:"sum,omitempty"`
}

// Hunks are one edit's, in order.
type Hunks []Hunk

// Whole returns the edit that deletes a file, or takes one without lines to the version with an id.
func Whole(id string) Hunks { return Hunks{{Removed: math.MaxInt32, Sum: checksum(id)}} }

// IsWhole reports whether all came from [Whole].
func (all Hunks) IsWhole() bool { return len(all) == 1 && all[0].Removed == math.MaxInt32 }

// HunksOf returns the edit from before to after.
func HunksOf(before, after *Text) (all Hunks) {
	for _, d := range Diff(before, after) {
		all = append(all, Hunk{d.Start, d.End - d.Start, d.ReplEnd - d.ReplStart, checksum(after.Lines[d.ReplStart:d.ReplEnd]...)})
	}
	return all
}

func checksum(lines ...string) uint8 {
	return uint8(crc32.ChecksumIEEE([]byte(strings.Join(lines, ""))))
}

func (h Hunk) replaces() Range { return Range{h.At, h.At + h.Removed} }

// AtMost returns the edit in n hunks or fewer, of which the last may span several.
func (all Hunks) AtMost(n int) Hunks {
	if len(all) <= n {
		return all
	}
	last := all[n-1]
	for _, h := range all[n:] {
		between := h.At - last.replaces().End
		last = Hunk{last.At, last.Removed + between + h.Removed, last.Added + between + h.Added, last.Sum + h.Sum}
	}
	return append(slices.Clone(all[:n-1]), last)
}

// Ranges returns where the edit is, numbered as in the text that it made.
func (all Hunks) Ranges() []Range { return all.rangesOf(func(Hunk) bool { return true }) }

// Clashes is Ranges for those hunks that git could not merge with another edit of the same text.
func (all Hunks) Clashes(other Hunks) []Range {
	return all.rangesOf(func(h Hunk) bool {
		return slices.ContainsFunc(other, func(o Hunk) bool { return o != h && o.replaces().Touches(h.replaces()) })
	})
}

func (all Hunks) rangesOf(chosen func(Hunk) bool) (ranges []Range) {
	shift := 0
	for _, h := range all {
		if chosen(h) {
			ranges = append(ranges, Range{h.At + shift, h.At + shift + h.Added})
		}
		shift += h.Added - h.Removed
	}
	return ranges
}

// Likeness returns the share of the longer text that is in lines which the other has too.
// Git takes a file for renamed from one half.
func Likeness(a, b *Text) float64 {
	common, size := [2]int{}, 1
	for i, pair := range [][2]*Text{{a, b}, {b, a}} {
		total := 0
		for _, line := range pair[0].Lines {
			if total += len(line); pair[1].has[line] {
				common[i] += len(line)
			}
		}
		size = max(size, total)
	}
	return float64(min(common[0], common[1])) / float64(size)
}
