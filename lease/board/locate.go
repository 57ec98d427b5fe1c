package board

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// root is the folder that stands for the repository's root. Without a worktree
// it is one in which nothing exists.
func (b *Board) root() string {
	if b.repo.Root == "" {
		return filepath.Join(b.store.Dir(), "root")
	}
	return b.repo.Root
}

// startingFolder returns the folder to which paths are relative.
func (b *Board) startingFolder(dir string) string {
	dir = follow(dir)
	if _, inside := below(b.root(), dir); !inside {
		return b.root()
	}
	return dir
}

// typedIn returns the folder in which the user typed the patterns. Git runs a
// shell alias at the root, and says in GIT_PREFIX where it came from. It sets
// that for a commit's hooks too, though their paths start at the root.
func (b *Board) typedIn() string {
	if b.dir == b.root() && b.repo.Getenv("GIT_INDEX_FILE") == "" {
		return filepath.Join(b.dir, b.repo.Getenv("GIT_PREFIX"))
	}
	return b.dir
}

// Contains reports whether a path, once its symlinks are resolved, is in one
// of the repository's worktrees.
func (b *Board) Contains(path string) bool {
	_, _, ok := b.locate(follow(b.absolute(path)))
	return ok
}

// absolute leaves ".." in place, since it means something else after a symlink.
func (b *Board) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return b.dir + string(filepath.Separator) + path
}

// locate returns the innermost worktree around a resolved path, and the path
// from that worktree's root, which is "" for the root itself.
func (b *Board) locate(abs string) (w gitrepo.Worktree, rel string, ok bool) {
	w = b.repo.Worktree
	rel, ok = below(b.root(), abs)
	if !ok || nested(b.root(), abs) {
		all, _ := b.worktrees()
		for _, other := range all {
			if r, inside := below(other.Root, abs); inside && (!ok || len(r) < len(rel)) {
				w, rel, ok = other, r, true
			}
		}
	}
	first, _, _ := strings.Cut(rel, "/")
	return w, rel, ok && !strings.EqualFold(first, ".git")
}

// nested reports whether there is another checkout between root and abs.
func nested(root, abs string) bool {
	for dir := abs; len(dir) > len(root); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return true
		}
	}
	return false
}

func below(root, abs string) (rel string, ok bool) {
	rel, err := filepath.Rel(root, abs)
	if err != nil || rel == ".." || strings.HasPrefix(rel, ".."+string(filepath.Separator)) {
		return "", false
	}
	if rel == "." {
		return "", true
	}
	return filepath.ToSlash(rel), true
}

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

// followFolders resolves the symlinks on the way to an entry, but not the entry.
func followFolders(abs string) string {
	dir, name := filepath.Split(abs)
	return filepath.Join(follow(dir), name)
}

// stat looks for a path in the board's worktree, and failing that in the others.
func (b *Board) stat(rel string) fs.FileInfo {
	if info, err := os.Lstat(filepath.Join(b.root(), rel)); err == nil {
		return info
	}
	all, _ := b.worktrees()
	for _, w := range all {
		if info, err := os.Lstat(filepath.Join(w.Root, rel)); err == nil {
			return info
		}
	}
	return nil
}
