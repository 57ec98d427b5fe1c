package pattern

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkOrdinary(b *testing.B) {
	const path = "src/auth/session/token.go"
	other := MustParse("**/*_test.go")
	for _, text := range []string{path, "src/auth/**", "src/**/*.go", "**/*.{go,md}"} {
		p, name := MustParse(text), strings.ReplaceAll(text, "/", "|")
		b.Run("Parse/"+name, func(b *testing.B) {
			for b.Loop() {
				MustParse(text)
			}
		})
		b.Run("Match/"+name, func(b *testing.B) {
			for b.Loop() {
				p.Match(path)
			}
		})
		b.Run("Overlap/"+name, func(b *testing.B) {
			for b.Loop() {
				Overlap(p, other)
			}
		})
	}
}

// BenchmarkWorstCase uses patterns at the limits. Each pair differs only in a last class, which
// bounds cannot see, so the whole search has to fail. A hook only parses and matches.
func BenchmarkWorstCase(b *testing.B) {
	fill := func(start, unit string) string {
		return start + strings.Repeat(unit, (maxSize-3-len(start))/len(unit))
	}
	for _, tt := range []struct{ name, text, path string }{
		{"stars", fill("", "*a"), fill("", "a")},
		{"bare-stars", fill("", "*"), fill("", "a")},
		{"globstars", fill("", "**/"), fill("", "a/") + "a"},
		{"folders", fill("", "**/a/"), fill("", "a/") + "a"},
		{"braces", fill(strings.Repeat("{*a,a*}", 8), "*a"), fill("", "a")},
		{"alternatives", "{" + strings.Repeat("*a*a*a*a*a*a*a,", 255) + "a}", fill("", "a")},
		{"classes", fill("", "*[.]"), fill("", ".")},
		{"wide-classes", fill("", "*[ -\uffff]"), fill("", "é")},
	} {
		p, q := MustParse(tt.text+"[y]"), MustParse(tt.text+"[z]")
		for _, size := range []int{101, len(tt.path)} {
			b.Run(fmt.Sprintf("ParseAndMatch/%s/%d-byte-path", tt.name, size), func(b *testing.B) {
				for b.Loop() {
					MustParse(p.String()).Match(tt.path[:size])
				}
			})
		}
		b.Run("Overlap/"+tt.name, func(b *testing.B) {
			for b.Loop() {
				Overlap(p, q)
			}
		})
	}
}

func BenchmarkSet(b *testing.B) {
	mixed := func(from, to int) (patterns []Pattern) {
		forms := []string{"src/p%d/file.go", "lib/p%d/**", "docs/p%d/*.md", "**/name%d.txt"}
		for i := from; i < to; i++ {
			patterns = append(patterns, MustParse(fmt.Sprintf(forms[i%len(forms)], i)))
		}
		return patterns
	}
	claimed := mixed(0, 10_000)
	b.Run("New/10000", func(b *testing.B) {
		for b.Loop() {
			NewSet(claimed...)
		}
	})
	for _, size := range []int{1, 100, 10_000} {
		set, bounds := NewSet(claimed[:size]...), MustParse("src/other/file.go").Bounds()
		b.Run(fmt.Sprint("Near/", size), func(b *testing.B) {
			for b.Loop() {
				if set.Touches(bounds) {
					b.Fatal("an unrelated path is near the set")
				}
			}
		})
	}
	set, held := NewSet(claimed...), mixed(10_000, 110_000)
	b.Run("Touches/10000x100000", func(b *testing.B) {
		for b.Loop() {
			for _, p := range held {
				set.Touches(p.Bounds())
			}
		}
	})
}
