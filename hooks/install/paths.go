package install

import (
	"context"
	"path/filepath"
	"runtime"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// rootOf returns the innermost of the repository's folders that holds a
// resolved path: a worktree's root or the common folder. Outside, it is "".
func (in *Installer) rootOf(path string) (root string) {
	for _, dir := range append([]string{in.commonDir}, in.roots...) {
		if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) && len(dir) > len(root) {
			root = dir
		}
	}
	return root
}

// inWorktree splits a path into its worktree's root and git's name for it there.
func (in *Installer) inWorktree(path string) (root, rel string, ok bool) {
	path = resolve(path)
	if root = in.rootOf(path); root == "" || root == in.commonDir {
		return "", "", false
	}
	rel, err := filepath.Rel(root, path)
	return root, filepath.ToSlash(rel), err == nil
}

func (in *Installer) tracked(ctx context.Context, path string) bool {
	root, rel, ok := in.inWorktree(path)
	if !ok {
		return false
	}
	files, _ := in.repos[root].Files(ctx, gitrepo.FileQuery{Pathspecs: []string{":(literal)" + rel}, Tracked: true})
	return len(files) > 0
}

// committed reports whether the last commit has a in the file at path.
func (in *Installer) committed(ctx context.Context, path string, a addition) bool {
	root, rel, ok := in.inWorktree(path)
	if !ok {
		return false
	}
	content, err := in.repos[root].Committed(ctx, rel)
	return err == nil && a.in(content)
}

// linkedToMain reports whether root is a linked worktree of a repository that
// has a main one. A bare repository has none.
func (in *Installer) linkedToMain(root string) bool {
	return root != in.roots[0] && in.repos[in.roots[0]].ID == ""
}

// display shortens a path that lies in this worktree.
func (in *Installer) display(path string) string {
	if rel, err := filepath.Rel(in.root, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}

func (in *Installer) home() string {
	if runtime.GOOS == "windows" {
		return in.repo.Getenv("USERPROFILE")
	}
	return in.repo.Getenv("HOME")
}
