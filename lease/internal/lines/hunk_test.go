package lines

import (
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
