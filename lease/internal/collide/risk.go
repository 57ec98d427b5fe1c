package collide

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/git"
)

// atRisk returns the paths, among or beside the given ones, on which two sides could
// conflict. For most pairs there are none, and no need to merge.
func (c *comparer) atRisk(ours, theirs *side, paths []string) []string {
	risky := c.changed(ours, c.changed(theirs, append(c.otherNames(ours, paths), paths...)))
	folders := map[string]bool{}
	for file := range untilDone(c.ctx, paths) {
		risky = append(risky, c.inTheWay(ours, theirs, file, folders)...)
		risky = append(risky, c.inTheWay(theirs, ours, file, folders)...)
	}
	return risky
}

// otherNames returns the old or the new names of those paths that s's commits have renamed.
func (c *comparer) otherNames(s *side, paths []string) (names []string) {
	mayBeRenamed := func(file string) bool { return s.committed(file) == 'A' || s.committed(file) == 'D' }
	if s.repo == nil || !slices.ContainsFunc(paths, mayBeRenamed) || !s.diff.Has('A') || !s.diff.Has('D') {
		return nil
	}
	for from, to := range c.history.Renames(c.ctx, s.base, s.Tip) {
		if slices.Contains(paths, from) || slices.Contains(paths, to) {
			names = append(names, from, to)
		}
	}
	return names
}

// inTheWay returns the paths by which one side's new or deleted file may conflict with
// the other's folders. Each folder in seen has been looked into already.
func (c *comparer) inTheWay(s, other *side, file string, seen map[string]bool) (risky []string) {
	once := func(what, dir string) bool {
		key := what + s.Key + "\x00" + dir
		defer func() { seen[key] = true }()
		return !seen[key]
	}
	switch {
	case s.deletes(file): // perhaps with its whole folder, into which the other has put a file
		for dir := path.Dir(file); dir != "." && once("deleted", dir) && c.removed(s, dir); dir = path.Dir(dir) {
			for _, inside := range c.changedIn(other, dir) {
				if c.adds(other, inside) {
					risky = append(risky, file, inside)
				}
			}
		}
	case c.adds(s, file):
		if inside := c.changedIn(other, file); len(inside) > 0 { // the other has a folder there
			risky = append(append(risky, inside...), file)
		}
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			switch {
			case (other.committed(dir) != 0 || other.repo != nil && !isFolder(other, dir)) && len(c.changed(other, []string{dir})) > 0:
				risky = append(risky, file, dir) // the other has a file there
			case c.removed(other, dir): // and perhaps moved it
				c.scan(other)
				risky = append(risky, file)
			}
		}
	}
	return risky
}

// removed reports whether s has taken everything out of a folder.
func (c *comparer) removed(s *side, dir string) bool {
	if s.repo == nil {
		return strings.Contains(string(s.diff), "D\x00"+dir+"/") && !c.at(s.Tip, dir).IsFolder()
	}
	empty := true
	_ = filepath.WalkDir(filepath.Join(s.repo.Root, dir), func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && name != filepath.Join(s.repo.Root, dir) {
			empty = false
			return fs.SkipAll
		}
		return nil
	})
	return empty && c.at(s.base, dir).IsFolder() && !git.Sparse(s.Worktree)
}

// changedIn returns the files under a folder that s has changed, other than those that
// it has deleted without committing.
func (c *comparer) changedIn(s *side, dir string) []string {
	if !s.scanned && isFolder(s, dir) {
		var files []string
		_ = fs.WalkDir(os.DirFS(s.repo.Root), dir, func(name string, d fs.DirEntry, err error) error {
			if err == nil && !d.IsDir() {
				files = append(files, name)
			}
			if len(files) > scanAbove {
				return fs.SkipAll
			}
			return nil
		})
		c.look(s, files)
	} else if !strings.Contains(string(s.diff), dir+"/") && (s.repo == nil || !isFolder(s, dir)) {
		return nil
	}
	return slices.DeleteFunc(s.paths(), func(file string) bool { return !strings.HasPrefix(file, dir+"/") })
}
