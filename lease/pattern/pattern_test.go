package pattern

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
)

func TestParseRefuses(t *testing.T) {
	for _, tt := range []struct{ text, cause string }{
		{"", "empty"},
		{"/etc/passwd", "absolute"},
		{"a\x00b", "NUL"},
		{"a//b", "empty segment"},
		{"src/", "empty segment"},
		{"*/", "empty segment"},
		{"{/a,b}", "empty segment"},
		{"a/{,b}", "empty segment"},
		{"./a", `"." segment`},
		{"a/../*", `".." segment`},
		{`a/\.\./b`, `".." segment`},
		{"a/.{.,x}/b", `".." segment`},
		{"a[b", "[ is not closed"},
		{"a[]", "[ is not closed"},
		{"a[!]", "[ is not closed"},
		{"{a,b", "{ is not closed"},
		{"a}", "} has no {"},
		{`a\`, "backslash"},
		{strings.Repeat("a", 4097), "4 KiB"},
		{strings.Repeat("{a,b}", 9), "256 alternatives"},
		{strings.Repeat("{a,b}", 800), "256 alternatives"},
		{"{" + strings.Repeat("a,", 256) + "a}", "256 alternatives"},
	} {
		p, err := Parse(tt.text)
		if err == nil || !strings.Contains(err.Error(), tt.cause) || len(err.Error()) > 250 {
			t.Errorf("Parse(%.40q): got error %v, want a short one naming %q", tt.text, err, tt.cause)
		}
		if p != (Pattern{}) {
			t.Errorf("Parse(%.40q) returned a pattern with its error", tt.text)
		}
	}
}

func TestParseAcceptsTheLimits(t *testing.T) {
	for _, text := range []string{
		strings.Repeat("a", 4096),
		strings.Repeat("{a,b}", 8),
		strings.Repeat("{", 2047) + "a" + strings.Repeat("}", 2047),
		Literal(strings.Repeat("[\xff", 2048)).String(),
	} {
		if _, err := Parse(text); err != nil {
			t.Error(err)
		}
	}
}

func TestMatch(t *testing.T) {
	for _, tt := range []struct{ text, matches, misses string }{
		{"src/a.go", "src/a.go SRC/A.go", "src/a.go/b src"},
		{"a/**", "a a/b a/b/c A/.d", "ab b/a"},
		{"**", "a a/b", ""},
		{"**/b", "b a/b a/a/b", "ab b/a"},
		{"a/**/b", "a/b a/x/y/b", "a b a/xb"},
		{"a/**/*", "a/b a/b/c", "a"},
		{"a/**.go", "a/b.go", "a/b/c.go"},
		{"a/***", "a/b", "a a/b/c"},
		{"{a/,b}**/c", "a/c a/x/y/c b/c bx/c", "bc b/x/c"},
		{"a{,/**}", "a a/b/c", "ab"},
		{"?", "a é e\u0301 \xff", "ab"},
		{"café/*", "cafe\u0301/x CAFÉ/x", "cafe/x"},
		{"cafe\u0301", "CAFÉ", "cafe"},
		{"ΟΔΟΣ", "οδος οδοσ", "οδο"},
		{"[A-C]", "a B", "d"},
		{"[!A]", "b", "a A"},
		{"[!Z-a]", "b", "z Z A _"},
		{"[É]", "é e\u0301", "e"},
		{"a[!b]c", "axc", "a/c"},
		{"a[+-9]c", "a.c", "a/c"},
		{"[]a]", "] a", "b"},
		{"[a-]", "a -", "b"},
		{`\*`, "*", "a"},
		{"a,b", "a,b", "a"},
		{"\xff*", "\xffa", "\xfea \ufffda"},
	} {
		p := MustParse(tt.text)
		for path := range strings.FieldsSeq(tt.matches) {
			if !p.Match(path) {
				t.Errorf("%q misses %q", p, path)
			}
		}
		for _, path := range append(strings.Fields(tt.misses), "") {
			if p.Match(path) {
				t.Errorf("%q matches %q", p, path)
			}
		}
	}
}

func TestZeroValueMatchesNothing(t *testing.T) {
	var zero Pattern
	_, overlaps := Overlap(zero, MustParse("**"))
	_, isPath := zero.Path()
	if zero.Match("") || zero.Match("a") || overlaps || isPath || NewSet(zero).Touches(Bounds{}) {
		t.Error("the zero Pattern stands for some path")
	}
}

func TestLiteralSurvivesJSON(t *testing.T) {
	for _, path := range []string{"app/[id]/*.tsx", `a\b`, "{a,b}?", "caf\xe9.txt", `\xe9`, "\\\xe9", "\ufffd", "a\nb"} {
		data, _ := json.Marshal(Literal(path).String())
		var text string
		if err := json.Unmarshal(data, &text); err != nil {
			t.Fatal(err)
		}
		p := MustParse(text)
		if got, ok := p.Path(); !ok || got != path || !p.Match(path) || p != Literal(path) {
			t.Errorf("%q came back as %q, with the path %q", path, p, got)
		}
		if !MustParse("{" + Escape(path) + ",x}/**").Match(path) {
			t.Errorf("Escape(%q) does not match it inside braces", path)
		}
	}
}

func TestKey(t *testing.T) {
	seen := map[string]string{}
	for _, spellings := range [][]string{
		{"src/café", "SRC/CAFE\u0301", `s\rc\/caf\é`},
		{"a,b]", `a\,b\]`},
		{"*.Go", `*\.go`},
		{`\*.go`},
		{"[A-Z]", "[a-z]", `[\a-\z]`},
		{"[A-z]"},
		{`[a\-z]`},
		{"[!a]", "[^A]"},
		{`[\!a]`},
		{"{a,b}", `{A,\b}`},
		{`{a\,b}`},
		{"a\xff", `A\xFF`},
	} {
		key := MustParse(spellings[0]).Key()
		if other, ok := seen[key]; ok {
			t.Errorf("%q and %q share a key", other, spellings[0])
		}
		seen[key] = spellings[0]
		for _, text := range spellings {
			if got := MustParse(text).Key(); got != key {
				t.Errorf("the key of %q is %q, want %q", text, got, key)
			}
		}
	}
}

func TestDirAndBounds(t *testing.T) {
	for _, tt := range []struct{ text, dir, prefix, suffix string }{
		{"README.md", "", "readme.md", "readme.md"},
		{"Src/Auth/a.go", "Src/Auth", "src/auth/a.go", "src/auth/a.go"},
		{"Src/Auth/**", "Src/Auth", "src/auth", ""},
		{"src/**/*.go", "src", "src/", ".go"},
		{"src/a*/b", "src", "src/a", "/b"},
		{"**/go.mod", "", "", "go.mod"},
		{`app/\[id\]/*`, "app/[id]", "app/[id]/", ""},
		{"{a,b}/c/*", "", "", ""},
		{"a/b\xffc", "a", "a/b", "c"},
	} {
		p := MustParse(tt.text)
		if p.Dir() != tt.dir || p.Bounds().Prefix != tt.prefix || p.Bounds().Suffix != tt.suffix {
			t.Errorf("%q: got %q and %q, want %q", p, p.Dir(), p.Bounds(), tt)
		}
	}
}

func TestCovers(t *testing.T) {
	for _, tt := range []struct {
		outer, inner string
		want         bool
	}{
		{"src/**", "src", true},
		{"src/**", "SRC/a/*.go", true},
		{"src/**", "src/**", true},
		{"**", "*.go", true},
		{"*.go", "a.go", true},
		{"*.go", "*.GO", true},
		{"src/**", "src*", false},
		{"src/**", "srcs/**", false},
		{"src/*", "src/**", false},
		{"src", "src/**", false},
	} {
		if got := Covers(MustParse(tt.outer), MustParse(tt.inner)); got != tt.want {
			t.Errorf("Covers(%q, %q) = %v", tt.outer, tt.inner, got)
		}
	}
}

func TestEither(t *testing.T) {
	for _, tt := range []struct{ segment, matches, misses string }{
		{"[id]", "[id] i D", "id"},
		{"[id].tsx", "[id].tsx d.tsx", "x.tsx"},
		{"[...slug]", "[...slug] s", "x"},
		{"[[...slug]]", "[[...slug]] s]", "s"},
		{"[id]*.tsx", "[id].test.tsx index.tsx", "x.tsx"},
		{"[a]-[b]", "[a]-[b] a-b", "b-a"},
		{"[post-id]", "[post-id] p", "x"},
		{"[a,b],c", "[a,b],c a,c", "c [a"},
		{"[id].{ts,tsx}", "[id].ts [id].tsx i.ts", "tsx"},
		{"[{]", "[{] {", "["},
		{"[]", "[]", "["},
		{"[id*", "[id [idea", "i"},
		{"[a{", "[a{", "a"},
		{`\[a\]`, "[a]", "a"},
		{"*.go", "a.go", "a"},
	} {
		p, err := Parse("app/" + Either(tt.segment))
		if err != nil {
			t.Error(err)
		}
		for name := range strings.FieldsSeq(tt.matches) {
			if !p.Match("app/" + name) {
				t.Errorf("%q misses %q", p, name)
			}
		}
		for name := range strings.FieldsSeq(tt.misses) {
			if p.Match("app/" + name) {
				t.Errorf("%q matches %q", p, name)
			}
		}
	}
}

func TestFoldRuneIsSimpleCaseFolding(t *testing.T) {
	for _, cased := range unicode.CaseRanges {
		for r := rune(cased.Lo); r <= rune(cased.Hi); r++ {
			if f := foldRune(r); f != foldRune(unicode.SimpleFold(r)) || !strings.EqualFold(string(f), string(r)) {
				t.Errorf("%U folds to %U", r, f)
			}
		}
	}
}
