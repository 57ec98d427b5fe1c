package collide

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// sameNumbers returns the new files, one from each side, that start with the same number
// as one of paths, in a folder whose files all had different numbers.
func (c *comparer) sameNumbers(ours, theirs *side, paths []string) (clashes [][2]string) {
	seen := map[[2]string]bool{}
	for file := range untilDone(c.ctx, paths) {
		dir, number := path.Dir(file), numberOf(path.Base(file))
		if key := [2]string{dir, number}; number == "" || seen[key] || !c.adds(ours, file) && !c.adds(theirs, file) {
			continue
		}
		seen[[2]string{dir, number}] = true
		// A side that adds two, such as 3_up.sql and 3_down.sql, shows that numbers may repeat.
		mine := c.addedWith(ours, dir, number)
		if len(mine) != 1 {
			continue
		}
		if yours := c.addedWith(theirs, dir, number); len(yours) == 1 && yours[0] != mine[0] && c.wasFree(ours, dir, number) && c.wasFree(theirs, dir, number) {
			clashes = append(clashes, [2]string{mine[0], yours[0]})
		}
	}
	return clashes
}

// numberOf returns the number that a name starts with, such as "3" of "0003_orders.sql",
// or "". The digits of "3fa9c1_orders.py" are part of a word, and no number. Nor is
// the year of "2026-01-31-news.md".
func numberOf(name string) string {
	rest := strings.TrimLeft(name, "0123456789")
	if next, _ := utf8.DecodeRuneInString(rest); rest == name || unicode.IsLetter(next) {
		return ""
	}
	if _, err := time.Parse(time.DateOnly, strings.NewReplacer("_", "-", ".", "-").Replace(name[:min(len(name), len(time.DateOnly))])); err == nil {
		return ""
	}
	return cmp.Or(strings.TrimLeft(name[:len(name)-len(rest)], "0"), "0")
}

// addedWith returns the files with a number that s has added to a folder.
func (c *comparer) addedWith(s *side, dir, number string) []string {
	files := s.paths()
	if !s.scanned {
		entries, _ := os.ReadDir(filepath.Join(s.repo.Root, dir))
		for _, e := range entries {
			files = append(files, path.Join(dir, e.Name()))
		}
	}
	files = slices.DeleteFunc(files, func(file string) bool { return path.Dir(file) != dir || numberOf(path.Base(file)) != number })
	c.look(s, files)
	return slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(files, func(file string) bool { return !c.adds(s, file) }))))
}

// wasFree reports whether, where s started, a folder's numbers were all different and
// did not include number.
func (c *comparer) wasFree(s *side, dir, number string) bool {
	names, err := c.objects.Names(c.ctx, s.base, dir)
	c.fail(err)
	taken := map[string]bool{number: true}
	for _, name := range names {
		n := numberOf(name)
		if n != "" && taken[n] {
			return false
		}
		taken[n] = true
	}
	return true
}
