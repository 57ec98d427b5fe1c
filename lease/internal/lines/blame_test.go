package lines

import (
	"strings"
	"testing"
)

// Each word is a line, and "_" a space in it. The first text is the base, and each later
// one starts with its author.
func TestBlame(t *testing.T) {
	t.Parallel()
	text := func(words string) string {
		return strings.ReplaceAll(strings.ReplaceAll(words, " ", "\n"), "_", " ") + "\n"
	}
	for _, tt := range []struct{ name, history, standing, undone string }{
		{"far apart", "a b c d|ann:A b c d|bob:A b c D", "ann bob", ""},
		{"undone by its author", "a b c d|ann:A b c d|bob:A b c D|ann:a b c D", "bob", "ann"},
		{"overwritten", "a b|ann:A b|bob:B b", "bob", "ann"},
		{"partly reworded", "a b c|ann:A b C|bob:B b C", "ann bob", ""},
		{"partly put back", "a b c d e|ann:A b C d e|bob:A b c d E", "ann bob", "ann"},
		{"indented", "a b|ann:a new b|bob:a _new b", "ann bob", ""},
		{"a deletion", "a b c d|ann:a c d|bob:a c D", "ann bob", ""},
		{"two deletions at one place", "a b c d|ann:a c d|bob:a d", "ann bob", ""},
		{"a deletion, filled", "a b c|ann:a c|bob:a new c", "ann bob", ""},
		{"a deletion, put back", "a b c d e|ann:a c d e|bob:a b c d E", "bob", "ann"},
		{"changed, then deleted", "a b c|ann:a B c|ann:a c", "ann", "ann"},
		{"added, then deleted", "a b|ann:a new b|ann:a b", "", "ann"},
		{"moved", "a b c|ann:b c a", "ann", ""},
		{"by someone unknown", "a b c|ann:A b c|:A b C", "ann", ""},
		{"line endings", "a b|ann:A b|bob:A\r b\r", "ann", ""},
	} {
		steps := strings.Split(tt.history, "|")
		base := text(steps[0])
		var before Blame
		after := NewBlame(base, "")
		for _, step := range steps[1:] {
			author, words, _ := strings.Cut(step, ":")
			before = after
			after, _ = before.Follow(text(words), author)
		}
		standing, undone := strings.Join(after.Since(base).Authors(), " "), strings.Join(before.Undone(after, base), " ")
		if standing != tt.standing || undone != tt.undone {
			t.Errorf("%s: standing %q, undone %q; want %q, %q", tt.name, standing, undone, tt.standing, tt.undone)
		}
	}
}

func TestACommittedBraceIsNoOnesChange(t *testing.T) {
	t.Parallel()
	const committed = "first\n}\n"
	b, _ := NewBlame(committed, "ann").Since(committed).Follow("zero\n}\nfirst\n}\nsecond\n}\n", "bob")
	if got := strings.Join(b.Since(committed).Authors(), " "); got != "bob" {
		t.Errorf("the authors are %q", got)
	}
}
