package pattern

import "testing"

func TestOverlap(t *testing.T) {
	for _, tt := range []struct{ a, b, example string }{
		{"**/*.md", "src/**/*.go", ""},
		{"docs/new.md", "**/*.go", ""},
		{"src/**/*.go", "src/a.go", "src/a.go"},
		{`app/\[id\]/page.tsx`, "app/**", "app/[id]/page.tsx"},
		{`app/{\[id\],[id]}/page.tsx`, `app/\[id\]/*`, "app/[id]/page.tsx"},
		{"src/auth/**", "src/auth/Token.go", "src/auth/Token.go"},
		{"Src/Auth/**", "**/Token.go", "Src/Auth/Token.go"},
		{"src/auth/**", "src/auth/**", "src/auth/x"},
		{"src/**", "src/auth/**", "src/auth/x"},
		{"src/auth/**", "src/authz/**", ""},
		{"src/**", "**/*.go", "src/x.go"},
		{"src/**", "*", "src"},
		{"**", "**", "x"},
		{"*.go", "*/*.go", ""},
		{"**/a/*.{go,md}", "**/b/*.{go,md}", ""},
		{"**/a/{x/y,z}", "**/x/y", "a/x/y"},
		{"a/*{*,z}/b/*", "a/c/d/b/?", "a/c/d/b/x"},
		{"*.{go,md}", "*.{md,txt}", "x.md"},
		{"[a-m]*", "[N-Z]*", ""},
		{"[a-m]", "[M-Z]", "m"},
		{"[!a]", "[A]", ""},
		{"a[!b]c", "a/*", ""},
		{"[!\x01-\x7f]", "?", "¡"},
		{"É*", "*\xff", "É_\xff"},
		{"e*", "*\u0301", "e_\u0301"},

		// Only "." or ".." would match both, and they are not paths.
		{".?", "?.", ""},
		{"a/[.]", "a/*", ""},
		{"?", ".*", ""},
		{".*", "*.", ".x."},
		{"[.é]", "[.É]", "é"},
	} {
		for _, pair := range [][2]string{{tt.a, tt.b}, {tt.b, tt.a}} {
			example, ok := Overlap(MustParse(pair[0]), MustParse(pair[1]))
			if example != tt.example || ok != (tt.example != "") {
				t.Errorf("Overlap(%q, %q) = %q, %v, want %q", pair[0], pair[1], example, ok, tt.example)
			}
		}
	}
}
