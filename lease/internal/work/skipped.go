package work

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// Unreadable is the state of a worktree whose HEAD cannot be read.
const Unreadable State = "unreadable"

// Skipped returns the worktrees that [Finder.Active] leaves out though they may have
// work. It runs git only in those that are old enough to be dormant.
func (f *Finder) Skipped(ctx context.Context) ([]WorktreeState, error) {
	r, err := f.open(ctx)
	if err != nil {
		return nil, err
	}
	defer r.close()
	all, err := r.Repo.Worktrees()
	if err != nil {
		return nil, err
	}
	var skipped []WorktreeState
	for _, w := range slices.DeleteFunc(all, r.isHere) {
		state, err := r.whySkipped(ctx, w)
		if err != nil {
			return nil, err
		}
		if state != "" {
			skipped = append(skipped, WorktreeState{Worktree: w, State: state})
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
	case r.Dormant <= 0 || r.touched(filepath.Join(w.GitDir, "index")):
		return "", nil
	}
	m := worktreeWork{side: s}
	if m.files, err = r.uncommitted(ctx, s, everything()); err == nil {
		m.state, err = r.state(ctx, m)
	}
	switch {
	case vanished(s):
		return "", nil
	case m.state == Dormant:
		return Dormant, err
	}
	return "", err
}
