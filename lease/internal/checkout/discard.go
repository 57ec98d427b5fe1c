package checkout

import (
	"context"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Selection is the uncommitted changes that a git command takes.
type Selection struct {
	Dir       string
	Pathspecs []string

	Staged, Unstaged, Untracked, UntrackedFolders, Abort bool
}

// Files returns the selected files, by their paths from the root.
func (s Selection) Files(ctx context.Context, repo *gitrepo.Repo) ([]string, error) {
	untracked := git.NoUntracked
	if s.UntrackedFolders {
		untracked = git.AllUntracked
	} else if s.Untracked {
		untracked = git.InTrackedFolder
	}
	dirty, err := git.DirtyFiles(ctx, repo, s.Dir, s.Pathspecs, untracked)
	switch {
	case err != nil && len(s.Pathspecs) > 0:
		return nil, nil // git will refuse the command's own pathspecs too
	case err != nil:
		return nil, err
	}
	var files, staged []string
	for _, f := range dirty {
		if f.Untracked || f.Unstaged && s.Unstaged {
			files = append(files, f.Path)
		} else if f.Staged && s.Staged {
			staged = append(staged, f.Path)
		}
	}
	// What a merge has staged is no agent's work.
	switch {
	case !s.Abort:
		staged, err = withoutMerged(ctx, repo, staged)
		return append(files, staged...), err
	case len(staged) > 0:
		if broughtIn, stopped := git.BroughtIn(ctx, repo); stopped {
			return among(staged, broughtIn, false), nil
		}
	}
	return nil, nil
}
