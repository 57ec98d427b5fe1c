package work

import (
	"context"
	"maps"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/git"
)

// Finished returns the state of each piece's commits, and looks at no uncommitted file:
// [Active] if trunk lacks some of them, [Behind] if it has had no work of its own, and
// else [Landed]. It is for deciding what may be deleted, so in doubt it does not say Landed.
func (f *Finder) Finished(ctx context.Context, pieces []Piece) ([]State, error) {
	r, err := f.open(ctx)
	if err != nil {
		return nil, err
	}
	defer r.close()
	if len(r.trunks) == 0 {
		return nil, ErrNoTrunk
	}
	return inParallel(pieces, func(p Piece) (State, error) {
		if p.Tip == "" {
			return Behind, nil
		}
		c := r.comparer()
		if landed, err := c.allLanded(ctx, p.Tip); !landed || err != nil {
			return Active, err
		}
		if worked, err := c.hasWorked(ctx, p); !worked || err != nil {
			return Behind, err
		}
		return Landed, nil
	})
}

// allLanded reports whether trunk has all that was done up to a commit.
func (c *comparer) allLanded(ctx context.Context, tip string) (bool, error) {
	known := tips(c.trunks...)
	fork, err := c.history.MergeBase(ctx, tip, known)
	if fork == "" || fork == tip {
		return fork == tip, err
	}
	s := &side{tip: tip}
	switch state, err := c.progress(ctx, worktreeWork{side: s}, known); {
	case err != nil, state == Active:
		return false, err
	case state == Landed:
		undone, err := c.undoes(ctx, s, fork, known)
		return !undone, err
	}
	// Its files are trunk's. If it has only merged trunk back, as after a squash, ask what came before.
	parents, err := c.history.Parents(ctx, tip)
	if len(parents) != 2 || parents[1] != fork {
		return false, err
	}
	return c.allLanded(ctx, parents[0])
}

// undoes reports whether a side has taken back a change of its own after that had landed.
// Its net change does not show this, since trunk has all of what remains.
func (c *comparer) undoes(ctx context.Context, s *side, fork string, known []string) (bool, error) {
	own, err := c.history.Steps(ctx, tips(s), known, []string{""})
	if err != nil {
		return false, err
	}
	maps.DeleteFunc(own, func(_ string, steps []git.Step) bool { return len(steps) < 2 })
	theirs, err := c.history.Steps(ctx, known, []string{fork}, slices.Sorted(maps.Keys(own)))
	if err != nil {
		return false, err
	}
	for path, steps := range own {
		e := edit{path: path, own: steps, theirs: theirs[path]}
		if e.base, err = c.objects.Lookup(ctx, fork, path); err != nil {
			return false, err
		}
		if e.tip, err = c.objects.Lookup(ctx, s.tip, path); err != nil {
			return false, err
		}
		if slices.ContainsFunc(steps, func(step git.Step) bool { return c.stuckAt(ctx, e, step) }) {
			return true, nil
		}
	}
	return false, ctx.Err()
}

// stuckAt reports whether the other side took an edit as one of its steps left it,
// and has not taken the rest since.
func (c *comparer) stuckAt(ctx context.Context, e edit, step git.Step) bool {
	last := e.own[len(e.own)-1]
	for i, t := range slices.Backward(e.theirs) {
		switch {
		case t.Copies(last.Commit):
			return false
		case t.To == step.To, t.Copies(step.Commit), step.To != e.base && c.arrived(ctx, e.base, step.To, e.theirs[i:i+1]):
			return !c.arrived(ctx, step.To, e.tip, e.theirs[i:])
		}
	}
	return false
}

// hasWorked tells a piece whose own work has landed from one that has only followed
// trunk, or was started from other work. Their commits can be the same, so it asks the reflog.
func (c *comparer) hasWorked(ctx context.Context, p Piece) (bool, error) {
	repo, ref := c.Repo, localPrefix+p.Branch
	if p.Branch == "" {
		repo, ref = c.Repo.In(p.Worktree), "HEAD"
	}
	record := git.RecordOf(ctx, repo, ref)
	switch {
	case slices.Contains(record.Made, p.Tip):
		return true, nil
	case record.Made != nil: // it has moved on since, perhaps by a reset that dropped its work
		return c.allLanded(ctx, record.Made[0])
	case p.Branch == "":
		return false, nil
	case record.Start != "": // a copy of the remote's branch has the work that was done elsewhere
		return record.StartAs == remoteOf(c.Repo, p.Branch)+"/"+p.Branch, nil
	}
	// Without a reflog, a commit at which trunk has never been is taken for the branch's own.
	for _, trunk := range tips(c.trunks...) {
		if passed, err := c.history.PassedThrough(ctx, trunk, p.Tip); passed || err != nil {
			return false, err
		}
	}
	return true, nil
}
