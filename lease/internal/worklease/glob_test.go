package worklease

import (
	"slices"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/lease/pattern"
)

func TestWiden(t *testing.T) {
	for _, tt := range []struct {
		text, globs string
		widened     bool
	}{
		{"src/**/*.go", "src/**/*.go", false},
		{"{src,lib}/*.{go,md}", "src/*.go src/*.md lib/*.go lib/*.md", false},
		{"a{,/**,{b,b}}", "a a/** ab", false},
		{`Café\,\é,\x41`, "Café,é,x41", false},
		{"a/**.go", "a/*.go", false},
		{"a/??/b", "a/*/b", true},
		{`a/\*\*`, "a/*", true},
		{`v[!]/,}\]].txt`, "v*.txt", true},
		{`app/\[id\]/page.tsx`, "app/*id*/page.tsx", true},
		{`a\\b\xff.c`, "a*b*.c", true},
	} {
		globs, widened := Widen(pattern.MustParse(tt.text))
		if !slices.Equal(globs, strings.Fields(tt.globs)) || widened != tt.widened {
			t.Errorf("Widen(%q) = %q, %v", tt.text, globs, widened)
		}
	}
}

func TestPatterns(t *testing.T) {
	patterns, err := Claim{Globs: []string{"./src/*.go", "../other", "docs/", "./"}}.Patterns()
	var got []string
	for _, p := range patterns {
		got = append(got, p.String())
	}
	if !slices.Equal(got, []string{"src/*.go", "docs/**", "**"}) || err == nil || !strings.Contains(err.Error(), "../other") {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzWiden(f *testing.F) {
	f.Add("{a/,b}**/[!c]?", "a/x/y/zz")
	f.Add(`app/{\[id\],[id]}/*`, "app/[id]/page.tsx")
	f.Add(`caf\xe9/**`, "caf\xe9")
	f.Fuzz(func(t *testing.T, text, path string) {
		p, err := pattern.Parse(text)
		if err != nil {
			return
		}
		globs, _ := Widen(p)
		patterns, err := Claim{Globs: globs}.Patterns()
		if err != nil || strings.ContainsAny(strings.Join(globs, ""), `?[]{}\`) {
			t.Fatalf("%q widens to %q: %v", p, globs, err)
		}
		example, _ := pattern.Overlap(p, p)
		for _, path := range []string{path, example} {
			if p.Match(path) && !pattern.NewSet(patterns...).Match(path) {
				t.Fatalf("%q matches %q, but %q do not", p, path, globs)
			}
		}
	})
}
