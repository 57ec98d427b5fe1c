package saved

import (
	"math"
	"os"
	"path/filepath"
	"slices"
)

// Forget deletes every version of some files or folders, from whichever worktree, and
// returns the files that had any. A content stays if another file has it too.
func (s Store) Forget(names []string) (forgotten []string, _ error) {
	named := func(f File) bool { return slices.ContainsFunc(names, f.Path.Under) }
	needed := map[string]bool{}
	for c := range s.stored("", math.MaxInt64) {
		before := len(forgotten)
		for _, f := range c.Files {
			needed[f.Hash] = needed[f.Hash] || !named(f)
			if named(f) {
				forgotten = append(forgotten, string(f.Path))
			}
		}
		c.Bases = slices.DeleteFunc(c.Bases, func(b Base) bool { return named(File{Path: b.Path}) })
		var err error
		if c.Files = slices.DeleteFunc(c.Files, named); len(c.Files) == 0 {
			err = os.Remove(s.path(copies, c.name))
		} else if len(forgotten) > before {
			_, err = s.store(c)
		}
		if err != nil {
			return nil, err
		}
	}
	for hash, stays := range needed {
		if stays || hash == "" {
			continue
		}
		if err := os.Remove(s.path(contents, filepath.Base(hash))); err != nil && !os.IsNotExist(err) {
			return nil, err
		}
	}
	slices.Sort(forgotten)
	return slices.Compact(forgotten), nil
}
