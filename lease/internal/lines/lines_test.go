package lines_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/lease/internal/lines"
)

// text makes a line of each letter.
func text(letters string) *lines.Text {
	var content strings.Builder
	for _, letter := range letters {
		content.WriteString(string(letter) + "\n")
	}
	return lines.New(content.String())
}

func TestBinary(t *testing.T) {
	if lines.New("a\x00b") != nil {
		t.Error("a file with a NUL is text")
	}
	if lines.New(strings.Repeat("a", 8000)+"\x00") == nil {
		t.Error("a NUL counts even where git does not look for one")
	}
}

func TestChanged(t *testing.T) {
	for after, want := range map[string][]lines.Range{
		"abcde":   nil,
		"aXcde":   {{1, 2}},
		"XabcdeY": {{0, 1}, {6, 7}},
		"abe":     {{2, 2}},
		"aXYZcd":  {{1, 4}, {6, 6}},
		"":        {{0, 0}},
	} {
		if got := lines.Changed(text("abcde"), text(after)); !slices.Equal(got, want) {
			t.Errorf("abcde to %q: got %v, want %v", after, got, want)
		}
	}
}

func TestFollow(t *testing.T) {
	for to, want := range map[string]lines.Range{ // where "cd" of "abcdef" is
		"abcdef":   {2, 4},
		"XYabcdef": {4, 6},
		"bcdef":    {1, 3},
		"abXcdYef": {3, 5},
		"abcXdef":  {2, 5},
		"abef":     {2, 2},
	} {
		if got := lines.Follow([]lines.Range{{2, 4}}, text("abcdef"), text(to)); got[0] != want {
			t.Errorf("in %q: got %v, want %v", to, got[0], want)
		}
	}
}

func TestTouches(t *testing.T) {
	r := lines.Range{Start: 3, End: 5}
	for other, want := range map[lines.Range]bool{{4, 9}: true, {5, 6}: true, {3, 3}: true, {6, 7}: false, {0, 2}: false} {
		if r.Touches(other) != want || other.Touches(r) != want {
			t.Errorf("%v and %v: want %t", r, other, want)
		}
	}
}

func TestIncludes(t *testing.T) {
	for later, want := range map[string]bool{"aXcde": true, "aXcdY": true, "abcde": false, "aYcde": false, "abcdeX": false} {
		if got := text(later).Includes(text("abcde"), text("aXcde")); got != want {
			t.Errorf("%q has the edit from abcde to aXcde: got %t", later, got)
		}
	}
}

func TestSumMovesAlikeWhereverAnEditIsReplayed(t *testing.T) {
	moved := func(from, to string) uint64 { return text(to).Sum - text(from).Sum }
	if edit := moved("abcde", "aXcde"); edit != moved("abcYe", "aXcYe") || edit == moved("abcde", "abcXe") {
		t.Error("the sum does not tell one edit from another")
	}
}

func TestFormat(t *testing.T) {
	for want, ranges := range map[string][]lines.Range{
		"":                         nil,
		"12-30, 41, 50":            {{11, 30}, {40, 41}, {49, 49}},
		"1, 3, 5, 7, 9 and 2 more": {{0, 1}, {2, 3}, {4, 5}, {6, 7}, {8, 9}, {10, 11}, {12, 13}},
	} {
		if got := lines.Format(ranges); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
