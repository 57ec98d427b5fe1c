package unmerged

import (
	"context"
	"maps"
	"slices"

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

// A Standing is the state of one worktree.
type Standing struct {
	Worktree gitrepo.Worktree
	Branch   string // "" for a detached HEAD
	State    State
}

// Standings returns the state of every worktree, this one included.
func (s *Survey) Standings(ctx context.Context) ([]Standing, error) {
	v, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()

	members, err := v.members(ctx)
	if err != nil {
		return nil, err
	}
	trunks, err := v.leadingTrunks(ctx)
	if err != nil {
		return nil, err
	}
	leading := tips(trunks...)
	return inParallel(members, func(m member) (Standing, error) {
		// After a plain merge, only the reflog shows that the commits were its own.
		onTrunk := len(v.trunks) == 0 || m.branch == v.trunks[0].branch
		if m.state == Behind && !onTrunk && v.made(ctx, m.site, m.tip) {
			m.state = Landed
		}
		if m.state == Behind && slices.Contains(leading, m.tip) {
			m.state = Current
		}
		return Standing{m.worktree(), m.branch, m.state}, nil
	})
}

// A member is a worktree that has been looked through.
type member struct {
	*site
	state State
	files map[string]version // as uncommitted returns them
}

func (v *view) members(ctx context.Context) ([]member, error) {
	worktrees, err := v.Repo.Worktrees()
	if err != nil {
		return nil, err
	}
	var members []member
	for _, w := range worktrees {
		s, err := visit(ctx, v.Repo.In(w))
		if err != nil {
			continue // it is being added or removed
		}
		m := member{site: s}
		if v.paused(w) {
			m.state = Paused
		}
		members = append(members, m)
	}
	members, err = inParallel(members, func(m member) (_ member, err error) {
		if m.state == Paused {
			return m, nil
		}
		if m.files, err = v.uncommitted(ctx, m.site, everything()); err == nil {
			m.state, err = v.state(ctx, m)
		}
		if err != nil && vanished(m.site) {
			return member{}, nil
		}
		return m, err
	})
	return slices.DeleteFunc(members, func(m member) bool { return m.site == nil }), err
}

func (v *view) state(ctx context.Context, m member) (State, error) {
	known := tips(v.destinations(m.branch)...)
	if len(known) == 0 && !v.isHere(m.worktree()) {
		known = tips(v.here)
	}
	state, err := v.progress(ctx, m, known)
	if state != Active || err != nil {
		return state, err
	}
	if dormant, err := v.dormant(ctx, m.site); dormant || err != nil {
		return Dormant, err
	}
	return Active, nil
}

// progress tells how far a worktree's work has got towards known.
func (v *view) progress(ctx context.Context, m member, known []string) (State, error) {
	fork, related, err := v.forkPoint(ctx, m.tip, known)
	if !related || len(known) == 0 {
		return Active, err
	}
	difference, err := v.difference(ctx, fork, m.tip)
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
	state, j := Behind, v.judge()
	for _, batch := range [][]string{paths[:1], paths[1:]} {
		sc := only(batch)
		files := maps.Clone(m.files)
		maps.DeleteFunc(files, func(path string, _ version) bool { return !sc.has(path) })
		edits, err := v.editsSince(ctx, m.site, fork, sc, files)
		if err != nil {
			return "", err
		}
		if left, err := j.lacking(ctx, edits, target{known: known}); len(left) > 0 || err != nil {
			return Active, err
		}
		if len(edits) > 0 && len(v.trunks) > 0 {
			state = Landed
		}
	}
	return state, nil
}
