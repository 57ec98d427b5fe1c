package pattern

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzPatterns(f *testing.F) {
	f.Add("src/**/*.go", "src/a.go")
	f.Add("{a/,b}**/[!c-e]", "**/?")
	f.Add("[[...slug]].{ts,tsx}", `\[*`)
	f.Add("caf\xe9/*", `CAF\xE9/**`)
	f.Add("Cafe\u0301*", "*É?")
	f.Add("[]-a]", "[^\\]]")
	f.Add(".?", "?.")
	f.Fuzz(func(t *testing.T, x, y string) {
		if folded := Fold(y); Fold(folded) != folded {
			t.Fatalf("folding %q twice changes it", y)
		}
		if isPath(y) && len(y) <= maxSize && !strings.Contains(y, "\x00") {
			if p, err := Parse(Literal(y).String()); err != nil || p != Literal(y) || !p.Match(y) {
				t.Fatalf("Literal(%q) reads back as %q, %v", y, p, err)
			}
		}
		either, errEither := Parse(Either(x))
		a, err := Parse(x)
		if err != nil {
			return
		}
		if !utf8.ValidString(a.String()) || MustParse(a.String()).Key() != a.Key() {
			t.Fatalf("%q does not survive being stored", x)
		}
		if errEither != nil && !strings.Contains(errEither.Error(), "limit") && !strings.Contains(errEither.Error(), "segment") {
			t.Fatalf("Either(%q): %v", x, errEither)
		}
		if isPath(y) && errEither == nil && a.Match(y) && !either.Match(y) {
			t.Fatalf("%q matches %q, but %q does not", a, y, either)
		}
		if b, err := Parse(y); err == nil {
			checkOverlap(t, a, b)
		}
	})
}

func checkOverlap(t *testing.T, a, b Pattern) {
	example, ok := Overlap(a, b)
	if _, reversed := Overlap(b, a); reversed != ok {
		t.Fatalf("the verdict on %q and %q depends on their order", a, b)
	}
	// Patterns that split a character are the documented exception.
	if !ok || !utf8.ValidString(example) || strings.ContainsFunc(example, isMark) {
		return
	}
	if !isPath(example) || !a.Match(example) || !b.Match(example) || !NewSet(a).Touches(b.Bounds()) {
		t.Fatalf("%q is not a path that both %q and %q match", example, a, b)
	}
}
