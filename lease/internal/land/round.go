package land

import (
	"context"
	"errors"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/git/change"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/verify"
)

// A step is one branch, put on top of trunk and the steps before it.
type step struct {
	entry
	verify.Candidate
	diff git.Diff // what it changes there
}

// A round is one try at moving trunk from one commit. It answers some of the requests.
// The others, or all of them if trunk has moved meanwhile, are left for the next.
type round struct {
	*Lander
	base verify.Candidate
}

func (l *Lander) play(ctx context.Context, batch []entry) error {
	r := round{Lander: l, base: verify.Candidate{What: l.trunk.name()}}
	var err error
	if r.base.Commit, err = l.trunk.tip(ctx); err != nil {
		return err
	}
	if r.base.Tree, err = git.TreeOf(ctx, l.State.Repo, nil, r.base.Commit); err != nil {
		return err
	}
	steps, err := r.stack(ctx, batch)
	if err != nil || len(steps) == 0 {
		return err
	}
	good, failure, err := r.bisect(ctx, steps)
	if err != nil {
		return err
	}
	if moved, err := r.move(ctx, steps[:good]); err != nil || !moved || failure.Passed {
		return err
	}
	return r.blame(ctx, steps[:good], steps[good], failure)
}

// stack puts each branch on top of the last. It answers those that trunk already has,
// and those that cannot land whatever the command says.
func (r round) stack(ctx context.Context, batch []entry) (steps []step, _ error) {
	top := r.base
	for _, e := range batch {
		if slices.ContainsFunc(steps, func(ahead step) bool { return memo.AreRivals(ahead.Worktree, e.Worktree) }) {
			continue // it gets its turn if that one is refused
		}
		s, conflicts, refusal, err := r.try(ctx, top, e)
		switch {
		case err != nil && len(steps) == 0 && e.ticket == batch[0].ticket:
			return nil, err
		case err != nil: // for its own lander to meet
		case conflicts != nil && len(steps) > 0: // what it conflicts with may yet be refused
		case conflicts != nil:
			r.refuse(e, &lease.Refusal{Cause: lease.FaultConflict, With: r.whoChanged(conflicts), Evidence: lease.Evidence{Paths: conflicts}})
		case refusal != nil && len(steps) > 0: // the claim may be that of a branch ahead, and end with its landing
		case refusal != nil && refusal.Cause == lease.FaultOverwrite && r.trunk.hasLeft(ctx, r.base.Commit):
			return nil, nil // the files may be those of that move
		case refusal != nil:
			r.refuse(e, refusal)
		case s.Commit == r.base.Commit:
			e.reply(answer{Trunk: r.base.Commit, Paths: e.Paths}) // a lander may have been killed before it could say so
		default:
			steps, top = append(steps, s), s.Candidate
		}
	}
	return steps, nil
}

// try puts a branch on top of a candidate, and finds what is in its way.
func (r round) try(ctx context.Context, top verify.Candidate, e entry) (s step, conflicts []string, refusal *lease.Refusal, err error) {
	if s, conflicts, err = r.put(ctx, top, e); err != nil || conflicts == nil && s.diff == "" {
		return s, nil, nil, err
	}
	if winner, err := r.rivals().BeatenBy(ctx, e.Worktree); winner != "" || err != nil {
		return s, nil, &lease.Refusal{Cause: lease.FaultRival, With: []string{winner}}, err
	}
	if conflicts == nil {
		refusal, err = r.obstacle(ctx, s)
	}
	return s, conflicts, refusal, err
}

func (r round) refuse(e entry, refusal *lease.Refusal) {
	e.reply(answer{Trunk: r.base.Commit, Refusal: refusal})
}

// obstacle returns what stops a step from landing even if it passes, or nil.
func (r round) obstacle(ctx context.Context, s step) (*lease.Refusal, error) {
	if refusal, err := r.claimed(ctx, s); refusal != nil || err != nil {
		return refusal, err
	}
	return r.trunk.overwritten(ctx, s.diff)
}

// move moves trunk to the last of some steps, unless anything has changed during the run.
func (r round) move(ctx context.Context, steps []step) (moved bool, _ error) {
	for _, s := range steps {
		if refusal, err := r.claimed(ctx, s); refusal != nil || err != nil {
			return false, err
		}
	}
	if slices.ContainsFunc(steps, func(s step) bool { return !r.State.Memos.Waiting(s.ticket) }) || ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	if len(steps) == 0 {
		tip, err := r.trunk.tip(ctx)
		return tip == r.base.Commit, err
	}
	to := steps[len(steps)-1].Commit
	err := r.trunk.move(ctx, r.base.Commit, to)
	if err != nil {
		return false, r.explain(ctx, steps, err)
	}
	for _, s := range steps {
		r.rivals().RecordWinner(s.Worktree, s.Branch)
		s.reply(answer{Trunk: to, Paths: s.diff.Paths()})
	}
	r.landed = append(r.landed, steps...)
	return true, nil
}

// explain returns the error of a move, unless another round can do better.
func (r round) explain(ctx context.Context, steps []step, moveErr error) error {
	if tip, err := r.trunk.tip(ctx); err == nil && tip != r.base.Commit {
		r.Checker.Progress(r.base.What + " has moved; starting again")
		return nil
	}
	if _, declined := errors.AsType[change.DeclinedError](moveErr); declined {
		r.refuse(steps[0].entry, &lease.Refusal{Cause: lease.FaultProtected, With: []string{r.base.What}, Evidence: lease.Evidence{Output: moveErr.Error()}})
		return nil
	}
	for _, s := range steps {
		if refusal, _ := r.trunk.overwritten(ctx, s.diff); refusal != nil {
			r.refuse(s.entry, refusal)
			return nil
		}
	}
	return moveErr
}
