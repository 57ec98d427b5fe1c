package hooks

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// visited is the memo that lists the other repositories in which a session acts.
const visited = "visited"

// checkoutOf returns the root of the innermost checkout around a path that
// need not exist, or "".
func checkoutOf(path string) string { return folderWith(path, ".git") }

// folderWith returns the innermost folder around a path that has one of the entries, or "".
func folderWith(path string, entries ...string) string {
	for path != filepath.Dir(path) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = resolved
			break
		}
		path = filepath.Dir(path)
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		for _, entry := range entries {
			if _, err := os.Lstat(filepath.Join(path, entry)); err == nil {
				return path
			}
		}
	}
	return ""
}

// checkout returns the repository as seen from a checkout's root, or nil.
func (g *guard) checkout(root string) (*gitrepo.Repo, error) {
	if root == "" {
		return nil, nil
	}
	if g.home != nil && g.home.Repo().Root == root {
		return g.home.Repo(), nil
	}
	repo, err := gitrepo.Find(root, gitrepo.Detach(g.opts.Env))
	if errors.Is(err, gitrepo.ErrNotRepository) {
		return nil, nil
	}
	return repo, err
}

// boardOf returns a repository's board. One serves all its worktrees. It is nil
// for a repository that is not the session's and has never used dibs, in which
// a hook must leave no trace.
func (g *guard) boardOf(ctx context.Context, repo *gitrepo.Repo) (*board.Board, error) {
	for _, b := range g.boards {
		if sameFolder(b.Repo().CommonDir, repo.CommonDir) {
			return b, nil
		}
	}
	if g.home != nil {
		if used, err := repo.Resolve(ctx, "refs/dibs/leases"); used == "" {
			return nil, err
		}
	}
	b, err := g.open(ctx, repo.Root, repo.Environ())
	if b != nil && g.home != nil && b.Settings().Guard != board.Off {
		// The end of the turn may be reported from either folder.
		g.remember(g.home.Repo(), repo.Root)
		g.remember(repo, g.home.Repo().Root)
	}
	return b, err
}

// sameFolder sees through letter case, where the file system does.
func sameFolder(a, b string) bool {
	if a == b {
		return true
	}
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

// include adds the board of a checkout to those that are asked.
func (g *guard) include(ctx context.Context, root string) {
	g.attempt(func() error {
		repo, err := g.checkout(root)
		if repo != nil && err == nil {
			_, err = g.boardOf(ctx, repo)
		}
		return err
	})
}

// includeOwners adds the boards of any other repositories that writes fall in.
// A file in a submodule is judged by the submodule's claims and by its parent's.
func (g *guard) includeOwners(ctx context.Context, writes []board.Write) {
	folders, roots := map[string]bool{}, map[string]bool{}
	for _, w := range writes {
		path := w.Path
		if w.Entry {
			path = filepath.Dir(path)
		} else if isFile(path) {
			path, _ = filepath.Split(path) // which keeps a ".." after a symlink
		}
		if folders[path] {
			continue
		}
		folders[path] = true
		if root := folderWith(path, ".git", ".jj"); !roots[root] {
			roots[root] = true
			g.include(ctx, root)
		}
	}
}

func isFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

func (g *guard) remember(in *gitrepo.Repo, root string) {
	memo := g.memo(in, visited)
	if roots := memo.Read(); !slices.Contains(strings.Split(roots, "\x00"), root) {
		memo.Write(roots + root + "\x00")
	}
}

func (g *guard) openVisited(ctx context.Context) {
	for root := range strings.SplitSeq(g.memo(g.home.Repo(), visited).Read(), "\x00") {
		g.include(ctx, root)
	}
}
