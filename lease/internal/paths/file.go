package paths

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A File is a file or a folder that a client or git has named. It is never a glob.
type File struct {
	Worktree gitrepo.Worktree
	Path     string // from the worktree's root
	Pattern  pattern.Pattern
	Folder   bool
}

// File finds the worktree that a path is in, if any. With entry it is the name
// itself that is meant, as by rm, so a symlink there is not followed.
func (r *Resolver) File(name string, entry bool) (f File, inside bool, err error) {
	abs := gitrepo.PathFrom(r.dir, name)
	if entry {
		dir, base := filepath.Split(abs)
		abs = filepath.Join(follow(dir), base)
	} else {
		abs = follow(abs)
	}
	if f.Worktree, f.Path, inside = r.locate(abs); !inside {
		return f, false, nil
	}
	text := pattern.Escape(f.Path)
	if info, err := os.Lstat(abs); f.Path == "" || err == nil && info.IsDir() {
		f.Folder, text = true, path.Join(text, "**")
	}
	f.Pattern, err = pattern.Parse(text)
	return f, err == nil, err
}

// Files returns the patterns of file names, in which no character is special.
func (r *Resolver) Files(names []string) (patterns []pattern.Pattern, _ error) {
	for _, name := range names {
		f, ok, err := r.File(name, false)
		if !ok && err == nil { // a link that leads out of the repository is still a file in it
			f, ok, err = r.File(name, true)
		}
		if !ok {
			return nil, cmp.Or(err, outside(name))
		}
		patterns = append(patterns, f.Pattern)
	}
	return patterns, nil
}

func outside(name string) error { return fmt.Errorf("%s is outside the repository's worktrees", name) }

// follow resolves the symlinks in an absolute path that need not exist. It
// follows a dangling link too, as writing through one creates its target.
func follow(abs string) string {
	links := 40 // as many as Linux allows, which also ends a loop
	var resolve func(string) string
	resolve = func(abs string) string {
		if resolved, err := filepath.EvalSymlinks(abs); err == nil {
			return resolved
		}
		dir, name := filepath.Split(strings.TrimRight(filepath.FromSlash(abs), string(filepath.Separator)))
		if dir == "" || name == "" {
			return filepath.Clean(abs)
		}
		dir = resolve(dir)
		target, err := os.Readlink(filepath.Join(dir, name))
		if err != nil || links == 0 {
			return filepath.Join(dir, name)
		}
		if links--; !filepath.IsAbs(target) {
			target = dir + string(filepath.Separator) + target
		}
		return resolve(target)
	}
	return resolve(abs)
}
