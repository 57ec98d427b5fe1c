package lines

import (
	"hash/crc32"
	"math"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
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
	for _, d := range placedAsByGit(Diff(before, after), before.Lines, after.Lines) {
		all = append(all, Hunk{d.Start, d.End - d.Start, d.ReplEnd - d.ReplStart, checksum(after.Lines[d.ReplStart:d.ReplEnd]...)})
	}
	return all
}

// placedAsByGit moves each run of added or removed lines that could as well be elsewhere,
// such as a new function that ends with the same line as the one before it. Git joins such
// a run to a neighbouring change if it can, and otherwise puts it as low as it will go.
func placedAsByGit(diffs []lcs.Diff, a, b []string) (placed []lcs.Diff) {
	canSink := func(d lcs.Diff) bool {
		return d.End < len(a) && (d.Start == d.End && b[d.ReplStart] == b[d.ReplEnd] || d.ReplStart == d.ReplEnd && a[d.Start] == a[d.End])
	}
	moved := func(d lcs.Diff, by int) lcs.Diff {
		return lcs.Diff{Start: d.Start + by, End: d.End + by, ReplStart: d.ReplStart + by, ReplEnd: d.ReplEnd + by}
	}
	for i, d := range diffs {
		if last := len(placed) - 1; last >= 0 {
			high := d
			for high.Start > placed[last].End && canSink(moved(high, -1)) {
				high = moved(high, -1)
			}
			if high.Start == placed[last].End {
				d = lcs.Diff{Start: placed[last].Start, End: high.End, ReplStart: placed[last].ReplStart, ReplEnd: high.ReplEnd}
				placed = placed[:last]
			}
		}
		for (i+1 == len(diffs) || d.End < diffs[i+1].Start) && canSink(d) {
			d = moved(d, 1)
		}
		placed = append(placed, d)
	}
	return placed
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
