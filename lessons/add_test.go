package lessons

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
)

func TestAddWritesAnOrdinaryFile(t *testing.T) {
	l := newLibrary(t, "own", "other")
	added, err := l.Add(Lesson{
		Slug: "../ignored", Title: " Cache keys:\n expire ", Tags: []string{"redis", " ", "no", "redis"},
		Paths: []string{"**/*.{go,ts}"}, Agent: "alice", CreatedAt: day(1), Body: "\ufeff\r\n    code\r\n---\r\nend\r\n",
	})
	check(t, err)
	data, err := os.ReadFile(filepath.Join(l.Folders[0].Dir, added.Slug+".md"))
	check(t, err)
	want := `---
title: 'Cache keys: expire'
tags: [redis, "no"]
paths: ['**/*.{go,ts}']
agent: alice
created: 2026-03-01T00:00:00Z
---

    code
---
end
`
	if string(data) != want {
		t.Errorf("wrote:\n%s", data)
	}
	got, err := l.Get("cache-keys-expire")
	check(t, err)
	if !reflect.DeepEqual(got, added) || got.Body != "    code\n---\nend" {
		t.Errorf("added %+v, read %+v", added, got)
	}
}

func TestSlugs(t *testing.T) {
	l := newLibrary(t, "own")
	for title, want := range map[string]string{
		"Don't use `sudo`!":           "don-t-use-sudo",
		"../../../etc/passwd":         "etc-passwd",
		`C:\Windows\..\x`:             "c-windows-x",
		"--force":                     "force",
		"..":                          "lesson",
		"\x1b[31m\x00":                "31m",
		"Café Straße":                 "cafe-strasse",
		"Кэш 缓存":                      "кэш-缓存",
		strings.Repeat("word ", 99):   strings.Repeat("word-", 11) + "word",
		"a" + strings.Repeat("缓", 99): "a" + strings.Repeat("缓", 19),
	} {
		got, err := l.Add(Lesson{Title: title})
		check(t, err)
		if withoutSuffix(got.Slug) != want || got.Slug == want || filepath.Dir(got.File) != l.Folders[0].Dir {
			t.Errorf("%q became %s, want %s and a suffix", title, got.File, want)
		}
	}
}

// Added files whose names differ cannot conflict in a merge.
func TestClonesThatAddTheSameTitleChooseDifferentNames(t *testing.T) {
	lesson := Lesson{Title: "same", Agent: "alice", CreatedAt: day(1)}
	here, err := newLibrary(t, "own").Add(lesson)
	check(t, err)
	there, err := newLibrary(t, "own").Add(lesson)
	check(t, err)
	if here.Slug == there.Slug {
		t.Errorf("both chose %s", here.Slug)
	}
}

func TestConcurrentAddsAreAllKept(t *testing.T) {
	l := newLibrary(t, "own")
	var wg sync.WaitGroup
	for range 16 {
		wg.Go(func() {
			if _, err := l.Add(Lesson{Title: "same"}); err != nil {
				t.Error(err)
			}
			if _, err := l.Search("cache", 1); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	files, err := os.ReadDir(l.Folders[0].Dir)
	check(t, err)
	if all, _ := l.List(); len(all) != 16 || len(files) != 16 {
		t.Errorf("%d lessons in %d files", len(all), len(files))
	}
}

func TestATakenNameIsNeverOverwritten(t *testing.T) {
	f := Folder{Dir: t.TempDir()}
	write(t, f, "a.md", "first")
	root, err := os.OpenRoot(f.Dir)
	check(t, err)
	defer root.Close()
	if err := writeNew(root, "a.md", []byte("second")); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
	files, _ := os.ReadDir(f.Dir)
	if data, _ := root.ReadFile("a.md"); string(data) != "first" || len(files) != 1 {
		t.Errorf("a.md holds %q, among %v", data, files)
	}
}

func TestAddRefuses(t *testing.T) {
	l := newLibrary(t, "own")
	for _, tt := range []struct {
		lesson Lesson
		want   string
	}{
		{Lesson{Title: " \n"}, "needs a title"},
		{Lesson{Title: "a", Body: strings.Repeat("x", maxSize)}, "1 MiB"},
		{Lesson{Title: "a", Body: "caf\xe9"}, "UTF-8"},
		{Lesson{Title: "caf\xe9"}, "UTF-8"},
	} {
		if _, err := l.Add(tt.lesson); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("got %v, want %q", err, tt.want)
		}
	}
	if _, err := os.Stat(l.Folders[0].Dir); err == nil {
		t.Error("a refused lesson left a folder")
	}
	if _, err := (Library{}).Add(Lesson{Title: "a"}); err == nil {
		t.Error("added to a library with no folder")
	}
}
