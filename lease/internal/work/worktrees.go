package work

import (
	"context"
	"maps"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A State says whether a worktree has work for others to reckon with.
type State string

// Only an Active worktree takes part in a forecast.
const (
	Active  State = "active"
	Current State = "current" // it has nothing of its own, and is at trunk's tip
	Behind  State = "behind"  // it has nothing of its own
	Landed  State = "landed"  // all that it made is on trunk
	Dormant State = "dormant"
	Paused  State = "paused"
)

// A WorktreeState is the state of one worktree.
type WorktreeState struct {
	Worktree gitrepo.Worktree
	Branch   string // "" for a detached HEAD
	State    State
}

// WorktreeStates returns the state of every worktree, this one included.
func (f *Finder) WorktreeStates(ctx context.Context) ([]WorktreeState, error) {
	r, err := f.open(ctx)
	if err != nil {
		return nil, err
	}
	defer r.close()

	worktrees, err := r.worktrees(ctx, r.paused)
	if err != nil {
		return nil, err
	}
	trunks, err := r.leadingTrunks(ctx)
	if err != nil {
		return nil, err
	}
	leading := tips(trunks...)
	return inParallel(worktrees, func(m worktreeWork) (WorktreeState, error) {
		// After a plain merge, only the reflog shows that the commits were its own.
		onTrunk := len(r.trunks) == 0 || m.branch == r.trunks[0].branch
		if m.state == Behind && !onTrunk && git.MadeIn(ctx, m.repo, m.tip) {
			m.state = Landed
		}
		if m.state == Behind && slices.Contains(leading, m.tip) {
			m.state = Current
		}
		return WorktreeState{m.worktree(), m.branch, m.state}, nil
	})
}

// A worktreeWork is a worktree that has been looked through.
type worktreeWork struct {
	*side
	state State
	files map[string]git.Version // as uncommitted returns them
}

func (r *reader) worktrees(ctx context.Context, paused func(gitrepo.Worktree) bool) ([]worktreeWork, error) {
	all, err := r.Repo.Worktrees()
	if err != nil {
		return nil, err
	}
	var worktrees []worktreeWork
	for _, w := range all {
		s, err := visit(ctx, r.Repo.In(w))
		if err != nil {
			continue // it is being added or removed
		}
		m := worktreeWork{side: s}
		if paused(w) {
			m.state = Paused
		}
		worktrees = append(worktrees, m)
	}
	worktrees, err = inParallel(worktrees, func(m worktreeWork) (_ worktreeWork, err error) {
		if m.state == Paused {
			return m, nil
		}
		if m.files, err = r.uncommitted(ctx, m.side, everything()); err == nil {
			m.state, err = r.state(ctx, m)
		}
		if err != nil && vanished(m.side) {
			return worktreeWork{}, nil
		}
		return m, err
	})
	return slices.DeleteFunc(worktrees, func(m worktreeWork) bool { return m.side == nil }), err
}

func (r *reader) state(ctx context.Context, m worktreeWork) (State, error) {
	known := tips(r.destinations(m.branch)...)
	if len(known) == 0 && !r.isHere(m.worktree()) {
		known = tips(r.here)
	}
	state, err := r.progress(ctx, m, known)
	if state != Active || err != nil {
		return state, err
	}
	if dormant, err := r.dormant(ctx, m.side); dormant || err != nil {
		return Dormant, err
	}
	return Active, nil
}

// progress tells how far a worktree's work has got towards known.
func (r *reader) progress(ctx context.Context, m worktreeWork, known []string) (State, error) {
	fork, related, err := r.history.ForkPoint(ctx, m.tip, known)
	if !related || len(known) == 0 {
		return Active, err
	}
	difference, err := r.history.Diff(ctx, fork, m.tip)
	if err != nil {
		return "", err
	}
	paths := slices.AppendSeq(everything().pick(difference), maps.Keys(m.files))
	if len(paths) == 0 {
		return Behind, nil
	}
	if slices.Equal(known, []string{fork}) {
		return Active, nil
	}
	// One file that has not landed settles it, and the first usually is one.
	slices.Sort(paths)
	state, c := Behind, r.comparer()
	for _, batch := range [][]string{paths[:1], paths[1:]} {
		sc := only(batch)
		files := maps.Clone(m.files)
		maps.DeleteFunc(files, func(path string, _ git.Version) bool { return !sc.has(path) })
		edits, err := r.editsSince(ctx, m.side, fork, sc, files)
		if err != nil {
			return "", err
		}
		if left, err := c.lacking(ctx, edits, destination{known: known}); len(left) > 0 || err != nil {
			return Active, err
		}
		if len(edits) > 0 && len(r.trunks) > 0 {
			state = Landed
		}
	}
	return state, nil
}
