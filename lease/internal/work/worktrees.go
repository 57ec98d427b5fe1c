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

	Unreadable State = "unreadable" // git cannot say
)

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
	worktrees, err = inParallel(worktrees, func(m worktreeWork) (worktreeWork, error) {
		if m.state == Paused {
			return m, nil
		}
		return r.scan(ctx, m.side)
	})
	return slices.DeleteFunc(worktrees, func(m worktreeWork) bool { return m.side == nil }), err
}

// scan looks through a worktree or a branch. If it has just been removed, the result has no side.
func (r *reader) scan(ctx context.Context, s *side) (m worktreeWork, err error) {
	m.side = s
	if m.files, err = r.uncommitted(ctx, s, everything()); err == nil {
		m.state, err = r.state(ctx, m)
	}
	if err != nil && vanished(s) {
		return worktreeWork{}, nil
	}
	return m, err
}

func (r *reader) state(ctx context.Context, m worktreeWork) (State, error) {
	known := tips(r.destinations(m.branch)...)
	if len(known) == 0 && !r.isHere(m.worktree()) {
		known = tips(r.here)
	}
	state, err := r.progress(ctx, m, known)
	if state == Active && r.mayBeDormant(m.side) && r.untouched(m.side, m.files) {
		state = Dormant
	}
	return state, err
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
