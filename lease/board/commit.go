package board

import (
	"context"

	"github.com/git-dibs/git-dibs/lease"
)

// CheckCommit guards a commit of files, given as git names them: from the root.
// Under dibs.guard=warn it reports conflicts every time, without blocking.
func (b *Board) CheckCommit(ctx context.Context, files []string) (Verdict, error) {
	if len(files) == 0 || b.settings.Guard == Off || b.paused(b.repo.Worktree) {
		return Verdict{}, nil
	}
	patterns := literals(files)
	conflicts, err := b.consult(ctx, func(v *view) []lease.Conflict {
		b.settleHolds(ctx, v, patterns)
		return v.Obstacles(v.actor, patterns, v.now)
	})
	verdict := Verdict{Conflicts: conflicts, Blocked: len(conflicts) > 0 && b.settings.Guard == Block}
	if verdict.Blocked {
		b.journalDenial(ctx, conflicts)
	}
	return verdict, err
}

// RecordCommit journals a commit that has been made, and returns the other
// agents' leases that it went into.
func (b *Board) RecordCommit(ctx context.Context, commit string, files []string) ([]lease.Conflict, error) {
	if len(files) == 0 || b.settings.Guard == Off || b.paused(b.repo.Worktree) {
		return nil, nil
	}
	patterns := literals(files)
	conflicts, err := update(ctx, b, func(v *view) ([]lease.Conflict, error) {
		b.settleHolds(ctx, v, patterns)
		return v.Commit(v.actor, commit, patterns, v.now), nil
	})
	for _, p := range patterns {
		b.memory.forget(authors, b.caller.Checkout, p.Key())
	}
	b.pushLater(ctx)
	return conflicts, err
}
