package lessons

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const cleanFile = `---
title: Кэш café
tags: [a, b]
paths: ["src/*.{c,h}", docs/]
agent: alice
created: 2026-03-01T00:00:00Z
---

One.

Two.
`

// savedForms are the ways in which people and their editors write cleanFile.
func savedForms(t testing.TB) map[string]string {
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanFile) }
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(with("\n", "\r\n"))
	check(t, err)
	return map[string]string{
		"clean":            cleanFile,
		"CRLF":             with("\n", "\r\n"),
		"CR":               with("\n", "\r"),
		"BOM":              "\ufeff" + cleanFile,
		"UTF-16":           utf16,
		"no final newline": strings.TrimSpace(cleanFile),
		"blank lines":      "\n \n" + cleanFile + "\n\n",
		"trailing spaces":  with("---\n", "--- \t\n", "alice", "alice  "),
		"comma lists":      with("[a, b]", "a,b ,", `["src/*.{c,h}", docs/]`, "src/*.{c,h}, docs/"),
		"block list":       with(" [a, b]", "\n  - a\n  - b"),
		"plain date":       with("T00:00:00Z", ""),
		"quoted date":      with("2026-03-01T00:00:00Z", `"2026-03-01 00:00"`),
		"date with a zone": with("T00:00:00Z", " 02:00:00 +0200"),
		"date in words":    with("2026-03-01T00:00:00Z", "March 1, 2026"),
		"capital keys":     with("title", "Title", "tags", "TAGS"),
		"unknown keys":     with("agent:", "# a comment\nextra: {x: [1]}\nagent:"),
		"heading as title": with("title: Кэш café\n", "", "One.", "# Кэш café\n\nOne."),
	}
}

func TestSavedFormsReadLikeACleanFile(t *testing.T) {
	want := Lesson{
		Title: "Кэш café", Tags: []string{"a", "b"}, Paths: []string{"src/*.{c,h}", "docs/"},
		Agent: "alice", CreatedAt: day(1), Body: "One.\n\nTwo.",
	}
	for name, text := range savedForms(t) {
		if got, err := parse([]byte(text), ignore); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestTitleAndBody(t *testing.T) {
	for _, tt := range []struct{ text, title, body string }{
		{"# Title\n\nBody", "Title", "Body"},
		{"\ufeff\r\n## Use C# ##\r\nBody\r\n", "Use C#", "Body"},
		{"Title\n=====\n\nBody", "Title", "Body"},
		{"# Title\n---\nBody", "Title", "---\nBody"},
		{"Intro\n\n# Title", "Title", "Intro\n\n# Title"},
		{"```sh\n# comment\n```\n# Title", "Title", "```sh\n# comment\n```\n# Title"},
		{"    # comment\n#hashtag", "", "    # comment\n#hashtag"},
		{"---\n---\n# Title", "Title", ""},
		{"---\ntitle: 1.10\ntags:\ncreated:\n---", "1.10", ""},
		{"---\ntitle: Title\n---\n# Other", "Title", "# Other"},
	} {
		if got, err := parse([]byte(tt.text), ignore); err != nil || got.Title != tt.title || got.Body != tt.body {
			t.Errorf("%q: got title %q, body %q, %v", tt.text, got.Title, got.Body, err)
		}
	}
}

var brokenFiles = map[string]string{
	" \n":        "empty",
	"# caf\xe9":  "UTF-8",
	"#\x00 \x00": "UTF-8",
}

// typedFiles have front matter that is not YAML. Each has its title, tags, paths and body.
var typedFiles = map[string]string{
	"---\ndescription: Go: rules\nglobs: **/*.go\nalwaysApply: false\n---\nBody": "|[]|[**/*.go]|Body",
	"---\nglobs: *.ts, *.{c,h}\npaths: src\n---\nBody":                           "|[]|[*.ts *.{c,h} src]|Body",
	"---\npaths: [**/*.go, \"a b\"]\n---\nBody":                                  "|[]|[**/*.go a b]|Body",
	"---\npaths:\n\t- **/*.go # all\n\t- '*.md'\ntags: [a]\n---\nBody":           "|[a]|[**/*.go *.md]|Body",
	"---\ntitle: Fix: the `x` flag\ntags: @ann, #db\n---\nBody":                  "Fix: the `x` flag|[@ann #db]|[]|Body",
	"---\ntitle:[WIP] more\n---\nBody":                                           "[WIP] more|[]|[]|Body",
	"---\ntitle: \"open\na: &a [x]\ntags: [*a]\n---\nBody":                       "\"open|[*a]|[]|Body",
	"---\n<<<<<<< HEAD\ntitle: a\n=======\ntitle: b\n>>>>>>> x\n---\nBody":       "b|[]|[]|Body",
	"---\ntitle: a\nBody":           "|[]|[]|---\ntitle: a\nBody",
	"---\nSome prose.\n\n---\nBody": "|[]|[]|---\nSome prose.\n\n---\nBody",
}

func TestFrontMatterIsReadAsTyped(t *testing.T) {
	for text, want := range typedFiles {
		l, err := parse([]byte(text), func(err error) { t.Errorf("%q: %v", text, err) })
		if got := fmt.Sprintf("%s|%v|%v|%s", l.Title, l.Tags, l.Paths, l.Body); err != nil || got != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestBrokenFilesNameTheCause(t *testing.T) {
	for text, want := range brokenFiles {
		if _, err := parse([]byte(text), ignore); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

// Whatever can be read can be shown as JSON, and is the same once written again.
func FuzzParse(f *testing.F) {
	for _, text := range savedForms(f) {
		f.Add([]byte(text))
	}
	for text := range brokenFiles {
		f.Add([]byte(text))
	}
	for text := range typedFiles {
		f.Add([]byte(text))
	}
	f.Add([]byte("```\n# a\n```\nTitle\n===\n"))
	f.Add([]byte("---\ntitle: |\n  a\n  ---\ntags: [\"x\\n---\\ny\", \"a, b\", ~]\n---"))
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := parse(data, ignore)
		if err != nil {
			return
		}
		_, err = json.Marshal(first)
		check(t, err)
		if strings.HasPrefix(first.Body, "\ufeff") {
			return // Writing takes it for a byte-order mark.
		}
		first.Title = cmp.Or(first.Title, "untitled")
		first.CreatedAt = first.CreatedAt.Truncate(time.Second)
		written, err := format(first)
		check(t, err)
		if second, _ := parse(written, ignore); !reflect.DeepEqual(first, second) {
			t.Errorf("read %#v, wrote %q, then read %#v", first, written, second)
		}
	})
}
