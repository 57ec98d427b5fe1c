package work

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/git"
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

// stashed reports whether changes to the paths were put aside on one of the
// branches, and so may come back.
func (r *reader) stashed(ctx context.Context, paths []string, branches ...string) bool {
	return slices.ContainsFunc(git.Stashes(ctx, r.Repo), func(s git.Stash) bool {
		return slices.Contains(branches, s.Branch) && slices.ContainsFunc(paths, func(path string) bool {
			at := func(commit string) git.Version {
				file, _ := r.objects.Lookup(ctx, commit, path)
				return file
			}
			return at(s.Commit) != at(s.Base) || at(s.Untracked).Exists()
		})
	})
}
