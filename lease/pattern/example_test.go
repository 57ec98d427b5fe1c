package pattern_test

import (
	"fmt"

	"github.com/git-dibs/git-dibs/lease/pattern"
)

func ExampleOverlap() {
	for _, pair := range [][2]string{
		{"src/auth/**", "src/auth/Token.go"},
		{"src/**", "src/auth/**"},
		{"src/**/*.go", "**/*_test.*"},
		{"src/**/*.go", "**/*.md"},
	} {
		if example, ok := pattern.Overlap(pattern.MustParse(pair[0]), pattern.MustParse(pair[1])); ok {
			fmt.Println(pair, "both match", example)
		} else {
			fmt.Println(pair, "have no path in common")
		}
	}
	// Output:
	// [src/auth/** src/auth/Token.go] both match src/auth/Token.go
	// [src/** src/auth/**] both match src/auth/x
	// [src/**/*.go **/*_test.*] both match src/x_test.go
	// [src/**/*.go **/*.md] have no path in common
}

func ExampleParse() {
	p, _ := pattern.Parse("docs/**/*.{md,txt}")
	fmt.Println(p.Match("Docs/guide/README.md"), p.Match("docs/logo.png"))

	_, err := pattern.Parse("docs/../src")
	fmt.Println(err)
	// Output:
	// true false
	// pattern "docs/../src": it has a ".." segment
}

func ExampleLiteral() {
	p := pattern.Literal("app/[id]/page.tsx")
	fmt.Println(p, p.Match("app/[id]/page.tsx"), p.Match("app/i/page.tsx"))
	// Output: app/\[id\]/page.tsx true false
}

func ExampleEither() {
	p := pattern.MustParse("app/" + pattern.Either("[id]") + "/page.tsx")
	fmt.Println(p, p.Match("app/[id]/page.tsx"), p.Match("app/i/page.tsx"))
	// Output: app/{\[id\],[id]}/page.tsx true true
}

func ExampleSet_Near() {
	held := pattern.NewSet(pattern.MustParse("src/**"), pattern.MustParse("docs/**"), pattern.MustParse("**/*.md"))
	for p := range held.Near(pattern.Literal("src/main.go").Bounds()) {
		fmt.Println(p)
	}
	// Output: src/**
}
