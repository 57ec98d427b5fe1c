// Package paths turns what people type, and the paths that clients send, into
// patterns from the repository's root. It looks at the disk, and never runs git.
package paths

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Resolver reads paths as they are meant from one folder of a repository.
type Resolver struct {
	// Worktrees lists the repository's worktrees as they were when it was first called.
	Worktrees func() ([]gitrepo.Worktree, error)

	repo *gitrepo.Repo
	root string // in a bare repository, a folder in which nothing exists
	dir  string
}

// New returns the resolver for an absolute folder. If that is outside the
// worktree, paths start at the root.
func New(repo *gitrepo.Repo, dir string) *Resolver {
	r := &Resolver{Worktrees: sync.OnceValues(repo.Worktrees), repo: repo, dir: follow(dir)}
	r.root = cmp.Or(repo.Root, string(memo.Of(repo).Named("root")))
	if _, inside := below(r.root, r.dir); !inside {
		r.dir = r.root
	}
	return r
}

// Name returns the name under which git keeps a worktree. Git makes that unique,
// keeps it through a move, and allows no colon in it.
func (r *Resolver) Name(w gitrepo.Worktree) string {
	if w.ID == "main" {
		if all, _ := r.Worktrees(); len(all) > 0 && all[0].ID == "" {
			return "main:linked"
		}
	}
	return cmp.Or(w.ID, "main")
}

// Place describes a worktree. Its branch is only for show, so a damaged HEAD does
// not stop a claim.
func (r *Resolver) Place(ctx context.Context, w gitrepo.Worktree) ledger.Place {
	branch, _, _ := r.repo.In(w).Head(ctx)
	return ledger.Place{Checkout: r.Name(w), Worktree: w.Root, Branch: branch, Rivals: r.Rivals(w)}
}

// WorktreeAt returns the worktree that has a root, or else the zero worktree.
func (r *Resolver) WorktreeAt(root string) gitrepo.Worktree {
	all, _ := r.Worktrees()
	for _, w := range all {
		if w.Root == root && root != "" {
			return w
		}
	}
	return gitrepo.Worktree{}
}

// Rivals returns the names of the other members of a worktree's group, if it is in one.
func (r *Resolver) Rivals(w gitrepo.Worktree) (names []string) {
	if memo.Group(w) == "" {
		return nil
	}
	all, _ := r.Worktrees()
	for _, other := range all {
		if memo.AreRivals(w, other) {
			names = append(names, r.Name(other))
		}
	}
	return names
}

// Contains reports whether a path, once its symlinks are resolved, is in one of
// the repository's worktrees.
func (r *Resolver) Contains(path string) bool {
	_, _, ok := r.locate(follow(gitrepo.PathFrom(r.dir, path)))
	return ok
}

// locate returns the innermost worktree around a resolved path, and the path
// from that worktree's root, which is "" for the root itself.
func (r *Resolver) locate(abs string) (w gitrepo.Worktree, rel string, ok bool) {
	w = r.repo.Worktree
	rel, ok = below(r.root, abs)
	if !ok || nested(r.root, abs) {
		all, _ := r.Worktrees()
		abs = respell(abs, all)
		for _, other := range all {
			if inner, inside := below(other.Root, abs); inside && (!ok || len(inner) < len(rel)) {
				w, rel, ok = other, inner, true
			}
		}
	}
	first, _, _ := strings.Cut(rel, "/")
	return w, rel, ok && !strings.EqualFold(first, ".git")
}

// respell spells the worktree around abs as the repository does. Without any symlink a
// folder can have other paths: in another letter case on macOS, or through a second mount.
func respell(abs string, all []gitrepo.Worktree) string {
	for dir := abs; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if slices.ContainsFunc(all, func(w gitrepo.Worktree) bool { return w.Root == dir }) {
			break
		}
		if !isCheckout(dir) {
			continue
		}
		folder, _ := os.Lstat(dir)
		for _, w := range all {
			if root, err := os.Lstat(w.Root); err == nil && os.SameFile(root, folder) {
				return w.Root + abs[len(dir):]
			}
		}
	}
	return abs
}

func isCheckout(dir string) bool {
	for _, sign := range []string{".git", ".jj"} {
		if _, err := os.Lstat(filepath.Join(dir, sign)); err == nil {
			return true
		}
	}
	return false
}

// nested reports whether there is another checkout between root and abs.
func nested(root, abs string) bool {
	for dir := abs; len(dir) > len(root); dir = filepath.Dir(dir) {
		if isCheckout(dir) {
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

// stat looks for a path in this worktree, and failing that in the others.
func (r *Resolver) stat(rel string) fs.FileInfo {
	if info, err := os.Lstat(filepath.Join(r.root, rel)); err == nil {
		return info
	}
	all, _ := r.Worktrees()
	for _, w := range all {
		if info, err := os.Lstat(filepath.Join(w.Root, rel)); err == nil {
			return info
		}
	}
	return nil
}
