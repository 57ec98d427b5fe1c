package lines

import (
	"bytes"
	"maps"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A Blame says who has changed which parts of a text. It does not have the text.
type Blame struct {
	Outline outline `json:"outline"`
	// Marks has each author's slots. Slot 2i+1 is line i, and slot 2i is the gap before
	// it, from which lines may have been removed.
	Marks map[string][]byte `json:"marks,omitempty"`
}

// NewBlame returns a text that is all by one author, or with "" by no one.
func NewBlame(text, author string) Blame {
	b := Blame{Outline: outlineOf(text), Marks: map[string][]byte{}}
	if author != "" {
		b.Marks[author] = bytes.Repeat([]byte{1}, b.slots())
	}
	return b
}

func (b Blame) slots() int { return 2*b.Outline.lines() + 1 }

// Valid reports whether a Blame that was stored is whole.
func (b Blame) Valid() bool {
	return !slices.ContainsFunc(slices.Collect(maps.Values(b.Marks)), func(m []byte) bool { return len(m) != b.slots() })
}

// Authors returns those who have a mark.
func (b Blame) Authors() []string { return slices.Sorted(maps.Keys(b.Marks)) }

// Ranges returns where an author has marks, numbered as if the text began after some lines.
func (b Blame) Ranges(author string, after int) (ranges []Range) {
	for slot, mark := range b.Marks[author] {
		r := Range{slot/2 - after, (slot+1)/2 - after}
		switch last := len(ranges) - 1; {
		case mark == 0 || r.Start < 0:
		case last >= 0 && ranges[last].End == r.Start:
			ranges[last].End = r.End
		default:
			ranges = append(ranges, r)
		}
	}
	return ranges
}

// Follow returns the blame after an author, or someone unknown, has changed the text.
// A line in which only the spaces change stays its old author's too. It also returns
// the other authors whose marks the change comes near.
func (b Blame) Follow(text, author string) (next Blame, near []string) {
	next = NewBlame(text, "")
	hunks := b.Outline.diff(next.Outline, ignoringSpace)
	for _, name := range b.Authors() {
		old, marks := b.Marks[name], make([]byte, next.slots())
		from, to := 0, 0
		for _, h := range hunks {
			copy(marks[to:], old[from:2*h.Start])
			around := old[2*h.Start : 2*h.End+1]
			if name != author && slices.Contains(around, 1) && !slices.Contains(near, name) {
				near = append(near, name)
			}
			for gap := 0; gap < len(around) && name != author; gap += 2 {
				marks[2*h.ReplStart] |= around[gap]
			}
			from, to = 2*h.End+1, 2*h.ReplEnd+1
		}
		copy(marks[to:], old[from:])
		next.set(name, marks)
	}
	if author != "" {
		marks := next.Marks[author]
		if marks == nil {
			marks = make([]byte, next.slots())
		}
		for _, h := range b.Outline.diff(next.Outline, exactly) {
			for line := h.ReplStart; line < h.ReplEnd; line++ {
				marks[2*line+1] = 1
			}
			if h.End-h.Start > h.ReplEnd-h.ReplStart {
				marks[2*h.ReplEnd] = 1
			}
		}
		next.set(author, marks)
	}
	return next, near
}

func (b Blame) set(author string, marks []byte) {
	if delete(b.Marks, author); slices.Contains(marks, 1) {
		b.Marks[author] = marks
	}
}

// Renamed returns the blame with each author under a new name. Those who get the same name
// become one, and those who get "" are dropped.
func (b Blame) Renamed(rename func(author string) string) Blame {
	renamed := Blame{Outline: b.Outline, Marks: map[string][]byte{}}
	for author, marks := range b.Marks {
		if name := rename(author); name != "" {
			renamed.add(name, marks)
		}
	}
	return renamed
}

// With returns the blame with the marks of another, if that is of the same text.
func (b Blame) With(other Blame) Blame {
	both := b.Renamed(func(author string) string { return author })
	if bytes.Equal(b.Outline, other.Outline) {
		for author, marks := range other.Marks {
			both.add(author, marks)
		}
	}
	return both
}

func (b Blame) add(author string, marks []byte) {
	sum := slices.Clone(marks)
	for slot, mark := range b.Marks[author] {
		sum[slot] |= mark
	}
	b.Marks[author] = sum
}

// Since returns the blame with only the marks of what differs from a base text, so
// that its authors are those who would lose something if the base were put back.
func (b Blame) Since(base string) Blame {
	counts := make([]byte, b.slots())
	for _, h := range outlineOf(base).diff(b.Outline, exactly) {
		b.count(h, counts)
	}
	since := Blame{Outline: b.Outline, Marks: map[string][]byte{}}
	for name, old := range b.Marks {
		marks := make([]byte, len(old))
		for slot := range marks {
			marks[slot] = old[slot] & counts[slot]
		}
		since.set(name, marks)
	}
	return since
}

// count sets the slots that say whose a hunk is. Two diffs may place one change a few
// lines apart, as when a new function ends with the same brace as the one before it.
func (b Blame) count(h lcs.Diff, counts []byte) {
	worded := false
	for line := h.ReplStart; line < h.ReplEnd; line++ {
		worded = worded || b.Outline.hasWords(line)
	}
	for line := h.ReplStart; line < h.ReplEnd; line++ {
		if !worded || b.Outline.hasWords(line) {
			counts[2*line+1] = 1
		}
	}
	removed, slack := h.End-h.Start, 0
	if removed > h.ReplEnd-h.ReplStart && len(b.marking(2*h.ReplStart, 2*h.ReplEnd+1)) == 0 {
		slack = removed
	}
	for line := max(0, h.ReplStart-slack); removed > 0 && line <= min(h.ReplEnd+slack, b.Outline.lines()); line++ {
		counts[2*line] = 1
	}
}

// marking returns the authors who have a mark among some slots.
func (b Blame) marking(from, to int) []string {
	return slices.DeleteFunc(b.Authors(), func(name string) bool { return !slices.Contains(b.Marks[name][from:to], 1) })
}

// Undone returns the authors whose changes to a base text are in b, but not in next:
// none of them is left, or one has gone with nothing new in its place.
func (b Blame) Undone(next Blame, base string) []string {
	was, now := b.Since(base), next.Since(base)
	undone := slices.DeleteFunc(was.Authors(), func(name string) bool { return now.Marks[name] != nil })
	anyone := Blame{next.Outline, map[string][]byte{"anyone": bytes.Repeat([]byte{1}, next.slots())}}.Since(base)
	for _, h := range b.Outline.diff(next.Outline, ignoringSpace) {
		if h.Start < h.End && (h.ReplStart == h.ReplEnd || len(anyone.marking(2*h.ReplStart+1, 2*h.ReplEnd)) == 0) {
			undone = append(undone, was.marking(2*h.Start+1, 2*h.End)...)
		}
	}
	slices.Sort(undone)
	return slices.Compact(undone)
}

// Lines returns how many lines the text has.
func (b Blame) Lines() int { return b.Outline.lines() }
