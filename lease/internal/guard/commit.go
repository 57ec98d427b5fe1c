package guard

import (
	"context"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// CheckCommit judges a commit of files, given from the root. If it only warns, it
// does so at every commit.
func (g *Guard) CheckCommit(ctx context.Context, files []string) (Verdict, error) {
	if len(files) == 0 || g.Off || g.State.Paused() {
		return Verdict{}, nil
	}
	patterns := ledger.Literals(files)
	conflicts, _, err := g.Share.Consult(ctx, g.Work.WithHolds(g.withJointFiles(ctx, patterns, ""), patterns), func(v *state.View) []lease.Conflict {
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
	conflicts, err := state.Update(ctx, g.Work.WithHolds(g.withJointFiles(ctx, patterns, commit), patterns), func(v *state.View) ([]lease.Conflict, error) {
		return v.RecordCommit(v.Actor, commit, patterns, v.Now), nil
	})
	if v, err := g.State.Read(ctx); err == nil {
		g.State.Warn(g.Trackers.Track(ctx, v, g.State.Repo, func(t *checkout.Tracker) error {
			t.NoteCommit(ctx, commit)
			return nil
		}))
	}
	g.Share.Remote().PushLater(ctx)
	return conflicts, err
}

// withJointFiles returns a store in which the caller passes another's automatic claim if it
// has changes of its own in the claimed files. Committing those loses nothing. The commit is
// "" until it has been made.
func (g *Guard) withJointFiles(ctx context.Context, files []pattern.Pattern, commit string) *state.Store {
	v, err := g.State.Read(ctx)
	if err != nil {
		return g.State
	}
	joint := map[string]bool{}
	g.State.Warn(g.Trackers.Track(ctx, v, g.State.Repo, func(t *checkout.Tracker) error {
		for _, c := range v.EditConflicts(v.Actor, files, v.Now) {
			t.Refresh(ctx, c.Example)
			passes, seen := joint[c.Holder.ID]
			joint[c.Holder.ID] = (passes || !seen) && c.Holder.Automatic && t.HasWritten(ctx, c.Example, commit)
		}
		return nil
	}))
	return g.State.With(func(_ context.Context, v *state.View) {
		for id, passes := range joint {
			if passes {
				v.Actor.PassedHolds = append(v.Actor.PassedHolds, id)
			}
		}
	})
}
