package board

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A Verdict answers a guard.
type Verdict struct {
	// Blocked says that the work must not go ahead. If it is false and there are
	// findings, dibs.guard is "warn", and they have not been reported before.
	Blocked   bool
	Conflicts []lease.Conflict
	// Unmerged are others' changes that stand in the way: those that a discard
	// would destroy, or that stop an edit under dibs.unmerged=deny.
	Unmerged []lease.Unmerged
	// You is the name of the agent that edits. It is also a holder's if one of
	// its sub-agents stands in another's way.
	You string
	// Advised says that [Board.Advise] has nothing to add about the same writes.
	Advised bool
}

func (v Verdict) clear() bool { return len(v.Conflicts) == 0 && len(v.Unmerged) == 0 }

// Edit guards writes that an agent is about to make. If none is stopped, it
// claims the files that the agent does not hold yet, all in one step. Paths
// outside the repository are none of its business. Even with no writes, it
// keeps an active agent's leases alive.
//
// For files that the agent holds, it runs no process and writes no ref.
func (b *Board) Edit(ctx context.Context, writes ...Write) (Verdict, error) {
	if b.settings.Guard == Off {
		return Verdict{}, nil
	}
	edits, err := b.sort(ctx, writes)
	if err != nil || len(edits) == 0 && b.paused(b.repo.Worktree) {
		return Verdict{}, err
	}
	var actor ledger.Actor
	usual, advised := true, true
	if err := b.upkeep(ctx, func(v *view) {
		actor = v.actor
		v.KeepAlive(actor, v.now)
		b.memory.touch(seen, actor.Name, v.now)
		for _, e := range edits {
			v.KeepEditing(actor.In(e.place), e.patterns(), v.now)
			usual = usual && len(b.uncovered(ctx, v, e)) == 0 && len(v.Obstacles(actor.In(e.place), e.patterns(), v.now)) == 0
			advised = advised && usual && !slices.ContainsFunc(e.targets, func(t target) bool { return !b.memory.known(adviceKey(v, e, t)...) })
		}
	}); err != nil && usual {
		return Verdict{}, err // else a denial may follow, which needs no write
	}
	verdict := Verdict{Advised: advised}
	if !usual {
		if verdict, err = b.firstEdit(ctx, edits); err != nil {
			return Verdict{}, err
		}
	}
	if verdict = b.judge(actor, verdict); !verdict.Blocked {
		b.sign(actor, edits)
	}
	return verdict, nil
}

// uncovered returns the files of e that the agent has no lease on, and that
// call for one.
func (b *Board) uncovered(ctx context.Context, v *view, e edit) []pattern.Pattern {
	var files []pattern.Pattern
	for _, t := range e.targets {
		if !t.folder && v.Covering(v.actor.In(e.place), t.pattern) == "" && !b.overlooked(ctx, e.repo, t.path) {
			files = append(files, t.pattern)
		}
	}
	return files
}

// firstEdit decides on edits that are not all covered by the agent's leases.
func (b *Board) firstEdit(ctx context.Context, edits []edit) (Verdict, error) {
	var verdict Verdict
	var err error
	verdict.Conflicts, err = b.consult(ctx, func(v *view) []lease.Conflict {
		conflicts, files := b.editObstacles(ctx, v, edits)
		verdict.Unmerged = nil
		for i, e := range edits {
			if b.settings.Unmerged == Deny && len(conflicts) == 0 && len(files[i]) > 0 {
				verdict.Unmerged = append(verdict.Unmerged, b.unmerged(ctx, e.repo, files[i])...)
			}
		}
		return conflicts
	})
	if err != nil || verdict.clear() && b.settings.AutoClaim == Off {
		return verdict, err
	}
	claimed, err := b.claimEdits(ctx, edits, &verdict)
	if err != nil && !verdict.clear() {
		b.warn(err)
		return verdict, nil // a denial stands even if it cannot be journalled
	}
	if err != nil || !claimed || !b.shared() || b.settings.AutoClaim != Everywhere {
		return verdict, err
	}
	// The claim is as strong as an explicit one, so the remote has the last word.
	b.push(ctx)
	v, err := b.read(ctx)
	if err == nil {
		verdict.Conflicts, _ = b.editObstacles(ctx, v, edits)
	}
	return verdict, err
}

// claimEdits makes the automatic claims, or journals what stops them.
func (b *Board) claimEdits(ctx context.Context, edits []edit, verdict *Verdict) (claimed bool, _ error) {
	return update(ctx, b, func(v *view) (bool, error) {
		var files [][]pattern.Pattern
		verdict.Conflicts, files = b.editObstacles(ctx, v, edits)
		if !verdict.clear() {
			if b.settings.Guard == Block {
				v.Attend(v.actor, "", v.now)
				v.Deny(v.actor, slices.Concat(verdict.Conflicts, asConflicts(verdict.Unmerged)), "", v.now)
			}
			return false, nil
		}
		for i, e := range edits {
			if len(files[i]) > 0 && b.settings.AutoClaim != Off {
				if err := v.ClaimEdit(v.actor.In(e.place), files[i], b.settings.AutoClaim == Everywhere, v.now); err != nil {
					return false, err
				}
			}
		}
		return true, nil
	})
}

// editObstacles returns what stops edits, and for each the files that it would claim.
func (b *Board) editObstacles(ctx context.Context, v *view, edits []edit) (conflicts []lease.Conflict, files [][]pattern.Pattern) {
	for _, e := range edits {
		b.settleHoldsIn(ctx, v, e.repo, e.patterns())
		actor, fresh := v.actor.In(e.place), b.uncovered(ctx, v, e)
		found := v.Obstacles(actor, e.patterns(), v.now)
		if len(found) == 0 && len(fresh) > 0 {
			found = v.FirstEditObstacles(actor, fresh, b.settings.AutoClaim == Everywhere, v.now)
		}
		conflicts, files = append(conflicts, e.intended(ctx, found)...), append(files, fresh)
	}
	return conflicts, files
}

// judge applies dibs.guard to findings. A warning is given only once.
func (b *Board) judge(a ledger.Actor, v Verdict) Verdict {
	v.You = a.Name
	if v.Blocked = !v.clear() && b.settings.Guard == Block; !v.Blocked {
		v.Conflicts = slices.DeleteFunc(v.Conflicts, func(c lease.Conflict) bool {
			return !b.memory.first("held", listener(a), c.Holder.ID, c.Pattern)
		})
		v.Unmerged = b.untold(a, v.Unmerged)
	}
	return v
}

// journalDenial records a guard's denial, which stands even if that fails.
func (b *Board) journalDenial(ctx context.Context, conflicts []lease.Conflict) {
	b.warn(b.change(ctx, func(v *view) error {
		v.Attend(v.actor, "", v.now)
		v.Deny(v.actor, conflicts, "", v.now)
		return nil
	}))
}
