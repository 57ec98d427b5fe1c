package lessons

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// newLibrary has a folder, not yet created, for each label. A warning fails the test.
func newLibrary(t testing.TB, labels ...string) Library {
	t.Helper()
	root := t.TempDir()
	l := Library{CacheDir: filepath.Join(root, "cache"), Warn: func(err error) { t.Errorf("warning: %v", err) }}
	for _, label := range labels {
		l.Folders = append(l.Folders, Folder{filepath.Join(root, label, ".dibs", "lessons"), label})
	}
	return l
}

func collectWarnings(l *Library) *[]string {
	var warnings []string
	l.Warn = func(err error) { warnings = append(warnings, err.Error()) }
	return &warnings
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, f Folder, name, text string) {
	t.Helper()
	check(t, os.MkdirAll(f.Dir, 0o777))
	check(t, os.WriteFile(filepath.Join(f.Dir, name), []byte(text), 0o666))
}

func writeLesson(t testing.TB, f Folder, lesson Lesson) {
	t.Helper()
	data, err := format(lesson)
	check(t, err)
	write(t, f, lesson.Slug+extension, string(data))
}

func symlink(t *testing.T, target, path string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.Symlink(target, path))
}

func day(n int) time.Time { return time.Date(2026, time.March, n, 0, 0, 0, 0, time.UTC) }

func anyPath(string) bool { return true }

// places names each lesson as "worktree/slug".
func places(lessons []Lesson) string {
	var names []string
	for _, lesson := range lessons {
		names = append(names, lesson.Worktree+"/"+lesson.Slug)
	}
	return strings.Join(names, " ")
}

func search(t testing.TB, l Library, query string) []Lesson {
	t.Helper()
	hits, err := l.Search(query, 0)
	check(t, err)
	var found []Lesson
	for _, hit := range hits {
		found = append(found, hit.Lesson)
	}
	return found
}

// wantEverywhere checks that List, Search and About all see just these copies of cacheLesson.
func wantEverywhere(t *testing.T, l Library, want string) {
	t.Helper()
	listed, err := l.List()
	check(t, err)
	for call, got := range map[string][]Lesson{"List": listed, "Search": search(t, l, "cache"), "About": l.About(anyPath, 0)} {
		slices.SortFunc(got, func(a, b Lesson) int { return strings.Compare(a.Slug, b.Slug) })
		if places(got) != want {
			t.Errorf("%s found %q, want %q", call, places(got), want)
		}
	}
}

const cacheLesson = "---\ntitle: cache\npaths: src\n---\n"

func TestEachLessonOnceAndOwnWins(t *testing.T) {
	l := newLibrary(t, "own", "absent", "second", "third")
	write(t, l.Folders[0], "a.md", cacheLesson+"mine")
	write(t, l.Folders[2], "a.md", cacheLesson+"theirs")
	write(t, l.Folders[2], "b.md", cacheLesson)
	write(t, l.Folders[3], "b.md", cacheLesson)
	write(t, l.Folders[3], "c.MD", cacheLesson)
	for _, ignored := range []string{".gitkeep", "._a.md", "a.md~", "notes.txt"} {
		write(t, l.Folders[0], ignored, cacheLesson)
	}
	wantEverywhere(t, l, "own/a second/b third/c")
	if got := search(t, l, "theirs"); got != nil {
		t.Errorf("found a version that is hidden by our own: %v", got)
	}
}

func TestNoLessonsIsAnEmptyListAndWritesNothing(t *testing.T) {
	l := newLibrary(t, "own")
	listed, err := l.List()
	check(t, err)
	hits, err := l.Search("cache", 5)
	check(t, err)
	got, err := json.Marshal([]any{listed, hits, l.About(anyPath, 3)})
	check(t, err)
	if string(got) != "[[],[],[]]" {
		t.Errorf("got %s", got)
	}
	if left, _ := os.ReadDir(filepath.Dir(l.CacheDir)); len(left) > 0 {
		t.Errorf("reading created %v", left)
	}
}

func TestListIsNewestFirst(t *testing.T) {
	l := newLibrary(t, "own")
	writeLesson(t, l.Folders[0], Lesson{Slug: "a", Title: "A", CreatedAt: day(1)})
	writeLesson(t, l.Folders[0], Lesson{Slug: "b", Title: "B", CreatedAt: day(3)})
	write(t, l.Folders[0], "bare.md", "No heading and no date.")
	check(t, os.Chtimes(filepath.Join(l.Folders[0].Dir, "bare.md"), day(2), day(2)))
	got, err := l.List()
	check(t, err)
	if places(got) != "own/b own/bare own/a" {
		t.Fatalf("got %s", places(got))
	}
	text, err := json.Marshal(got[1])
	check(t, err)
	want := `{"slug":"bare","title":"bare","tags":[],"paths":[],"agent":"","created_at":"2026-03-02T00:00:00Z",` +
		`"body":"No heading and no date.","worktree":"own","file":"`
	if !strings.HasPrefix(string(text), want) || got[1].File != filepath.Join(l.Folders[0].Dir, "bare.md") {
		t.Errorf("got %s", text)
	}
}

func TestBrokenFilesAreNamedAndHideNothing(t *testing.T) {
	l := newLibrary(t, "own")
	warnings := collectWarnings(&l)
	write(t, l.Folders[0], "good.md", cacheLesson)
	write(t, l.Folders[0], "broken.md", "cache \xe9")
	write(t, l.Folders[0], "huge.md", cacheLesson+strings.Repeat("x", maxSize))
	check(t, os.Mkdir(filepath.Join(l.Folders[0].Dir, "folder.md"), 0o777))
	warm(t, l)

	*warnings = nil
	wantEverywhere(t, l, "own/good")
	for _, want := range []string{"broken.md: a lesson must be UTF-8", "huge.md: a lesson may hold at most 1 MiB", "folder.md: is not a regular file"} {
		if n := strings.Count(strings.Join(*warnings, "\n"), want); n != 3 {
			t.Errorf("%q was said %d times in three calls: %q", want, n, *warnings)
		}
	}
	if _, err := l.Get("broken"); err == nil || errors.Is(err, ErrNotFound) {
		t.Errorf("Get of a broken lesson: %v", err)
	}
	l.Warn = nil
	wantEverywhere(t, l, "own/good")
}

func TestOnlyOwnUnreadableFolderIsAnError(t *testing.T) {
	l := newLibrary(t, "own", "other")
	warnings := collectWarnings(&l)
	write(t, l.Folders[0], "a.md", cacheLesson)
	write(t, Folder{Dir: filepath.Dir(l.Folders[1].Dir)}, "lessons", "a file")
	wantEverywhere(t, l, "own/a")
	if len(*warnings) != 3 {
		t.Errorf("warnings: %q", *warnings)
	}
	slices.Reverse(l.Folders)
	if _, err := l.List(); err == nil || !strings.Contains(err.Error(), "is not a folder") {
		t.Errorf("got %v", err)
	}
}

func TestSymlinksAreNeverFollowed(t *testing.T) {
	for _, link := range []string{".dibs", ".dibs/lessons", ".dibs/lessons/secret.md"} {
		t.Run(link, func(t *testing.T) {
			l := newLibrary(t, "own", "other")
			warnings := collectWarnings(&l)
			elsewhere := t.TempDir()
			outside := Folder{Dir: filepath.Join(elsewhere, ".dibs", "lessons")}
			write(t, outside, "secret.md", cacheLesson)
			write(t, l.Folders[1], "a.md", cacheLesson)
			symlink(t, filepath.Join(elsewhere, link), filepath.Join(l.Folders[0].Dir, "..", "..", link))

			wantEverywhere(t, l, "other/a")
			if len(*warnings) == 0 || !strings.Contains((*warnings)[0], "symbolic link") {
				t.Errorf("warnings: %q", *warnings)
			}
			if got, err := l.Get("secret"); err == nil {
				t.Errorf("Get showed %v", got)
			}
			_, err := l.Add(Lesson{Title: "secret"})
			if isFolder := !strings.HasSuffix(link, extension); errors.Is(err, errSymlink) != isFolder {
				t.Errorf("Add: %v", err)
			}
			if files, _ := os.ReadDir(outside.Dir); len(files) != 1 {
				t.Errorf("Add wrote outside: %v", files)
			}
		})
	}
}

func TestGet(t *testing.T) {
	l := newLibrary(t, "own", "other")
	for _, slug := range []string{"cache", "cache-keys-0a1b2c", "cache-keys-expire-ffffff"} {
		write(t, l.Folders[0], slug+extension, cacheLesson)
	}
	write(t, l.Folders[1], "retry-123456.md", cacheLesson)
	write(t, Folder{Dir: filepath.Dir(l.Folders[0].Dir)}, "outside.md", cacheLesson)

	for typed, want := range map[string]string{
		"cache": "cache", "cache.md": "cache", "cache-keys": "cache-keys-0a1b2c",
		"cache-keys-e": "cache-keys-expire-ffffff", "r": "retry-123456",
	} {
		if got, err := l.Get(typed); err != nil || got.Slug != want {
			t.Errorf("Get(%q) = %q, %v; want %q", typed, got.Slug, err, want)
		}
	}
	for _, typed := range []string{"", ".md", "nothing", "../outside", filepath.Join(l.Folders[0].Dir, "..", "outside.md")} {
		if _, err := l.Get(typed); !errors.Is(err, ErrNotFound) {
			t.Errorf("Get(%q): %v", typed, err)
		}
	}
	if _, err := l.Get("cache-"); err == nil || !strings.Contains(err.Error(), "cache-keys-0a1b2c, cache-keys-expire-ffffff") {
		t.Errorf("an ambiguous prefix gave %v", err)
	}
}
