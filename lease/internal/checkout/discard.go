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

	Staged, Unstaged, Untracked, UntrackedFolders, Abort, Keeps bool
}

// Files returns the selected files, by their paths from the root.
func (s Selection) Files(ctx context.Context, repo *gitrepo.Repo) ([]string, error) {
	selected, _, err := s.Among(ctx, repo)
	return selected, err
}

// Among is Files, and also returns the changed files that are worth saving first. For a
// whole worktree that is all of them: a reset to another commit overwrites untracked files too.
func (s Selection) Among(ctx context.Context, repo *gitrepo.Repo) (selected, changed []string, _ error) {
	untracked := git.NoUntracked
	if s.UntrackedFolders || len(s.Pathspecs) == 0 && !s.Keeps && !s.Untracked {
		untracked = git.AllUntracked
	} else if s.Untracked {
		untracked = git.InTrackedFolder
	}
	dirty, err := git.DirtyFiles(ctx, repo, s.Dir, s.Pathspecs, untracked)
	switch {
	case err != nil && len(s.Pathspecs) > 0:
		return nil, nil, nil // git will refuse the command's own pathspecs too
	case err != nil:
		return nil, nil, err
	}
	var staged []string
	for _, f := range dirty {
		switch changed = append(changed, f.Path); {
		case f.Untracked && !s.Untracked && !s.UntrackedFolders:
		case f.Untracked || f.Unstaged && s.Unstaged:
			selected = append(selected, f.Path)
		case f.Staged && s.Staged:
			staged = append(staged, f.Path)
		}
	}
	// What a merge has staged is no agent's work.
	switch {
	case !s.Abort:
		staged, err = withoutMerged(ctx, repo, staged)
		return append(selected, staged...), changed, err
	case len(staged) > 0:
		if broughtIn, stopped := git.BroughtIn(ctx, repo); stopped {
			return among(staged, broughtIn, false), changed, nil
		}
	}
	return nil, changed, nil
}
