package work

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// Skipped returns the worktrees that [Finder.Active] leaves out though they may have
// work. It runs git only in those that are old enough to be dormant.
func (f *Finder) Skipped(ctx context.Context) ([]Surveyed, error) {
	r, err := f.open(ctx)
	if err != nil {
		return nil, err
	}
	defer r.close()
	all, err := r.Repo.Worktrees()
	if err != nil {
		return nil, err
	}
	var skipped []Surveyed
	for _, w := range slices.DeleteFunc(all, func(w gitrepo.Worktree) bool { return r.isHere(w) && !w.Jujutsu() }) {
		var s Surveyed
		if s.State, err = r.whySkipped(ctx, w); err != nil {
			return nil, err
		}
		if s.Worktree = w; s.State != "" {
			skipped = append(skipped, s)
		}
	}
	return skipped, nil
}

// whySkipped returns "" for a worktree that is not.
func (r *reader) whySkipped(ctx context.Context, w gitrepo.Worktree) (State, error) {
	s, err := visit(ctx, r.Repo.In(w))
	switch {
	case err != nil:
		return Unreadable, nil
	case r.paused(w):
		return Paused, nil
	case !r.mayBeDormant(s):
		return "", nil
	}
	m, err := r.scan(ctx, s)
	if m.state != Dormant {
		return "", err
	}
	return Dormant, err
}
