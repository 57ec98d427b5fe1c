package lines

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// text has a line for each letter.
func text(letters string) *Text { return New(strings.Join(strings.Split(letters, ""), "\n") + "\n") }

func TestClashes(t *testing.T) {
	base := text("abcdefgh")
	for _, tt := range []struct{ name, ours, theirs, want string }{
		{"one line", "aXcdefgh", "aYcdefgh", "2"},
		{"neighbours", "aXcdefgh", "abYdefgh", "2"},
		{"a line between", "aXcdefgh", "abcYefgh", ""},
		{"the same change", "aXcdefgh", "aXcdefYh", ""},
		{"two insertions at one place", "abXcdefgh", "abYcdefgh", "3"},
		{"numbered as in our text", "XXabcdefXh", "abcdefYh", "9"},
		{"a removal", "abefgh", "abcYefgh", "3"},
	} {
		if got := Format(HunksOf(base, text(tt.ours)).Clashes(HunksOf(base, text(tt.theirs)))); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestFewerHunksCoverTheSameLines(t *testing.T) {
	all := HunksOf(text("abcdefgh"), text("XbYYdefZh"))
	for most, want := range map[int]string{3: "1, 3-4, 8", 2: "1, 3-8", 1: "1-8"} {
		if got := Format(all.AtMost(most).Ranges()); got != want {
			t.Errorf("in %d: got %q, want %q", most, got, want)
		}
	}
}

func TestARunThatCouldBeElsewhereIsWhereGitPutsIt(t *testing.T) {
	for _, tt := range []struct{ before, after, want string }{
		{"a.b.", "a.x.b.", "3-4"},
		{"a..b", "a...b", "4"},
		{"a.b.c", "a.b.b.c", "5-6"},
		{"a..b", "X...b", "1-2"},
		{"a..b", "a...X", "4-5"},
	} {
		if got := Format(HunksOf(text(tt.before), text(tt.after)).Ranges()); got != tt.want {
			t.Errorf("%s to %s: got %q, want %q", tt.before, tt.after, got, tt.want)
		}
	}
}

func TestHunksAccountForEveryLine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	some := func() *Text {
		letters := make([]byte, 1+random.IntN(12))
		for i := range letters {
			letters[i] = "ab."[random.IntN(3)]
		}
		return text(string(letters))
	}
	for range 5000 {
		before, after := some(), some()
		all := HunksOf(before, after)
		rebuilt := slices.Clone(before.Lines)
		for i, r := range all.Ranges() {
			rebuilt = slices.Replace(rebuilt, r.Start, r.Start+all[i].Removed, after.Lines[r.Start:r.End]...)
		}
		if !slices.Equal(rebuilt, after.Lines) {
			t.Fatalf("%q to %q is not %v", before.Lines, after.Lines, all)
		}
	}
}

func TestLikeness(t *testing.T) {
	var index Index
	for _, other := range []*Text{text("abcd"), text("abXY"), nil, text("aaaaaaaa")} {
		index.Add(other)
	}
	if got, want := index.Likeness(text("abcd")), []float64{1, 0.5, 0, 0.125}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
