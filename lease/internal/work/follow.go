package work

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// whereabouts returns where work that was recorded in this clone is now. The first
// is its branch. If some of it was uncommitted, and its worktree has switched to
// another branch since, that worktree comes second.
func (r *reader) whereabouts(ctx context.Context, w Recorded) ([]*side, error) {
	if !w.Ours || w.Branch == "" {
		return nil, nil
	}
	tip, err := r.Repo.Resolve(ctx, localPrefix+w.Branch)
	if tip == "" && err == nil {
		w.Branch = git.Renamed(ctx, r.Repo, w.Branch, w.Commit)
		tip, err = r.Repo.Resolve(ctx, localPrefix+w.Branch)
	}
	if tip == "" {
		return nil, err
	}
	worktrees, err := r.Repo.Worktrees()
	whereabouts := []*side{{branch: w.Branch, tip: tip}}
	for _, worktree := range worktrees {
		switch s, err := visit(ctx, r.Repo.In(worktree)); {
		case err != nil:
		case s.branch == w.Branch:
			whereabouts[0] = s
		case w.Dirty && worktree.ID == w.Worktree:
			whereabouts = append(whereabouts, s)
		}
	}
	return whereabouts, err
}

// stashed returns a test of whether changes to a path were put aside on one of the
// branches, and so may come back.
func (r *reader) stashed(ctx context.Context, branches ...string) func(path string) bool {
	stashes := slices.DeleteFunc(git.Stashes(ctx, r.Repo), func(s git.Stash) bool { return !slices.Contains(branches, s.Branch) })
	return func(path string) bool {
		at := func(commit string) git.Version {
			file, _ := r.objects.Lookup(ctx, commit, path)
			return file
		}
		return slices.ContainsFunc(stashes, func(s git.Stash) bool { return at(s.Commit) != at(s.Base) || at(s.Untracked).Exists() })
	}
}

// mislaid reports whether git still has a worktree, but not where its folder is, as after
// a move without 'git worktree repair'. Its uncommitted work may well be there.
func (r *reader) mislaid(id string) bool {
	all, _ := r.Repo.Worktrees()
	_, err := os.Stat(filepath.Join(r.Repo.CommonDir, "worktrees", filepath.Base(id), "HEAD"))
	return id != "" && err == nil && !slices.ContainsFunc(all, func(w gitrepo.Worktree) bool { return w.ID == id })
}
