package prune

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// files finds what would be lost with a worktree's folder.
func (s *survey) files(ctx context.Context, c candidate) (*obstacle, error) {
	repo := s.State.Repo.In(c.Worktree)
	has, err := git.ContentsOf(ctx, repo)
	switch {
	case err != nil:
		return nil, err
	case has.Changed != nil:
		return because("changed", "it has changed files: %s", prose.List(has.Changed)), nil
	case has.Untracked != nil:
		return because("untracked", "it has untracked files: %s", prose.List(has.Untracked)), nil
	case has.Submodules != nil:
		return because("submodule", "it has submodules, which may have work of their own: %s", prose.List(has.Submodules)), nil
	}
	if refs, err := git.OwnRefs(ctx, repo); len(refs) > 0 || err != nil {
		return because("refs", "it has refs of its own: %s", prose.List(refs)), err
	}
	// Git would remove such a checkout as so many ignored files, with all its work.
	if inner, err := find(c.folder, ".", func(name string, _ fs.DirEntry) bool { return name != ".git" && path.Base(name) == ".git" }); inner != "" || err != nil {
		return because("nested", "it has another worktree or repository inside: %s", path.Dir(inner)), err
	}
	if s.Ignored {
		return nil, nil
	}
	if theirs, err := s.notOurs(c.folder, has.Ignored); theirs != nil || err != nil {
		return because("ignored", "it has ignored files, which go only with --ignored: %s", prose.List(theirs)), err
	}
	return nil, nil
}

// notOurs returns those of the files and folders under root that hold more than dibs has put there.
func (p *Pruner) notOurs(root string, entries []string) (theirs []string, _ error) {
	isTheirs := func(name string) bool { return p.Ours == nil || !p.Ours(filepath.Join(root, name)) }
	for _, entry := range entries {
		folder, isFolder := strings.CutSuffix(entry, "/")
		found := !isFolder && isTheirs(entry)
		if isFolder {
			first, err := find(root, folder, func(name string, d fs.DirEntry) bool { return !d.IsDir() && isTheirs(name) })
			if err != nil {
				return nil, err
			}
			found = first != ""
		}
		if found {
			theirs = append(theirs, entry)
		}
	}
	return theirs, nil
}

// find returns the first match under a folder of root, by its path from root, or "".
// It follows no symlink.
func find(root, folder string, match func(name string, d fs.DirEntry) bool) (string, error) {
	entries, err := os.ReadDir(filepath.Join(root, folder))
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		if match(name, entry) {
			return name, nil
		}
		if entry.IsDir() {
			if found, err := find(root, name, match); found != "" || err != nil {
				return found, err
			}
		}
	}
	return "", err
}
