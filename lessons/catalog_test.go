package lessons

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// warm makes both caches current, which they cannot be until the file
// system's clock has ticked past the last write.
func warm(t testing.TB, l Library) {
	t.Helper()
	shelves, err := l.open()
	check(t, err)
	defer shelves.close()
	isWarm := func(kind string) bool { return newCache(l.CacheDir, kind, shelves[0].Dir).load().describes(shelves) }
	for range 500 {
		search(t, l, "")
		l.About(anyPath, 1)
		if isWarm("terms") && isWarm("paths") {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatal("the caches never became current")
}

func TestEveryChangeIsSeenAtOnce(t *testing.T) {
	l := newLibrary(t, "own", "other", "later")
	own, other, later := l.Folders[0], l.Folders[1], l.Folders[2]
	write(t, own, "a.md", cacheLesson)
	write(t, other, "a.md", cacheLesson)
	for _, step := range []struct {
		change func()
		want   string
	}{
		{func() { write(t, other, "b.md", cacheLesson) }, "own/a other/b"},
		{func() { check(t, os.Remove(filepath.Join(own.Dir, "a.md"))) }, "other/a other/b"},
		{func() { write(t, own, "b.md", cacheLesson) }, "other/a own/b"},
		{func() { write(t, later, "c.md", cacheLesson) }, "other/a own/b later/c"},
		{func() { check(t, os.RemoveAll(other.Dir)) }, "own/b later/c"},
		{func() { l.Folders[2].Label = "renamed" }, "own/b renamed/c"},
	} {
		warm(t, l)
		step.change()
		wantEverywhere(t, l, step.want)
	}
}

func TestEditsInPlaceAreSeenAtOnce(t *testing.T) {
	l := newLibrary(t, "own", "other")
	for _, f := range l.Folders {
		// The words have one length, and most edits fall within one tick of the clock.
		for i, word := range strings.Fields("alpha bravo delta hotel india oscar romeo tango") {
			write(t, f, f.Label+".md", "---\npaths: "+word+"\n---\n"+word)
			about := l.About(func(pattern string) bool { return pattern == word }, 0)
			if want := f.Label + "/" + f.Label; !strings.Contains(places(about), want) || !strings.Contains(places(search(t, l, word)), want) {
				t.Errorf("the edit to %q in %s was missed", word, f.Label)
			}
			if i == 0 {
				warm(t, l)
			}
		}
	}
}

func TestOnlyChangedFilesAreReadAgain(t *testing.T) {
	l := newLibrary(t, "own")
	write(t, l.Folders[0], "a.md", cacheLesson)
	warm(t, l)
	write(t, l.Folders[0], "b.md", cacheLesson)

	shelves, err := l.open()
	check(t, err)
	defer shelves.close()
	var read []Lesson
	l.cards(shelves, "paths", func(lesson Lesson) string {
		read = append(read, lesson)
		return ""
	})
	if places(read) != "own/b" {
		t.Errorf("read %s", places(read))
	}
}

func TestAStampIsNotTrustedWithinItsTick(t *testing.T) {
	for _, tt := range []struct {
		changed, now time.Duration
		want         bool
	}{
		{1500 * time.Millisecond, 1504 * time.Millisecond, true},
		{1500 * time.Millisecond, 1500 * time.Millisecond, false},
		{1500 * time.Millisecond, time.Second, false}, // the clock stepped back
		{2 * time.Second, 3 * time.Second, false},     // times in whole seconds
		{2 * time.Second, 5 * time.Second, true},
	} {
		s := stamp{changed: int64(tt.changed)}
		if got := s.settled(time.Unix(0, int64(tt.now))).vouchesFor(s); got != tt.want {
			t.Errorf("changed at %v, seen at %v: trusted is %v", tt.changed, tt.now, got)
		}
	}
}

func TestDamagedCachesChangeNothing(t *testing.T) {
	l := newLibrary(t, "own")
	write(t, l.Folders[0], "a.md", cacheLesson)
	for _, damage := range []func(string) string{
		func(string) string { return "" },
		func(s string) string { return s[:len(s)/2] },
		func(s string) string { return strings.Repeat("\x00", len(s)) },
		strings.NewReplacer("cach", "cash", "\x01\x03src", "\x00\x03src").Replace,
	} {
		warm(t, l)
		for _, kind := range []string{"terms", "paths"} {
			path := string(newCache(l.CacheDir, kind, l.Folders[0].Dir))
			data, err := os.ReadFile(path)
			check(t, err)
			check(t, os.WriteFile(path, []byte(damage(string(data))), 0o666))
		}
		wantEverywhere(t, l, "own/a")
	}
}

func TestNoCacheIsNeeded(t *testing.T) {
	l := newLibrary(t, "own")
	write(t, l.Folders[0], "a.md", cacheLesson)
	for _, l.CacheDir = range []string{"", filepath.Join(l.Folders[0].Dir, "a.md", "cannot-be-made")} {
		wantEverywhere(t, l, "own/a")
	}
}

func TestOnlyOurOldCachesArePruned(t *testing.T) {
	l := newLibrary(t, "own")
	write(t, l.Folders[0], "a.md", cacheLesson)
	old := time.Now().Add(-2 * cacheLifetime)
	for _, name := range []string{"lessons-of-a-removed-worktree", "not-ours"} {
		write(t, Folder{Dir: l.CacheDir}, name, "")
		check(t, os.Chtimes(filepath.Join(l.CacheDir, name), old, old))
	}
	search(t, l, "cache")
	left, err := os.ReadDir(l.CacheDir)
	check(t, err)
	if len(left) != 2 || !strings.HasPrefix(left[0].Name(), "lessons-terms-") || left[1].Name() != "not-ours" {
		t.Errorf("left %v", left)
	}
}
