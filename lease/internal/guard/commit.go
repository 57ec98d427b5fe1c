package guard

import (
	"context"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/state"
)

// CheckCommit judges a commit of files, given from the root. If it only warns, it
// does so at every commit.
func (g *Guard) CheckCommit(ctx context.Context, files []string) (Verdict, error) {
	if len(files) == 0 || g.Off || g.State.Paused() {
		return Verdict{}, nil
	}
	patterns := ledger.Literals(files)
	conflicts, _, err := g.Share.Consult(ctx, g.Work.WithHolds(g.State, patterns), func(v *state.View) []lease.Conflict {
		return v.EditConflicts(v.Actor, patterns, v.Now)
	})
	verdict := Verdict{Conflicts: conflicts, Blocked: len(conflicts) > 0 && g.Blocks}
	g.journal(ctx, verdict)
	return verdict, err
}

// RecordCommit journals a commit, and returns the other agents' leases that it went into.
func (g *Guard) RecordCommit(ctx context.Context, commit string, files []string) ([]lease.Conflict, error) {
	if len(files) == 0 || g.Off || g.State.Paused() {
		return nil, nil
	}
	patterns := ledger.Literals(files)
	conflicts, err := state.Update(ctx, g.Work.WithHolds(g.State, patterns), func(v *state.View) ([]lease.Conflict, error) {
		return v.RecordCommit(v.Actor, commit, patterns, v.Now), nil
	})
	checkout.ForgetWriters(g.State, patterns)
	g.Share.Remote().PushLater(ctx)
	return conflicts, err
}
