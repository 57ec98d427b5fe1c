package land

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// landing says who lands a branch, whose it is, and which holds it may pass because it
// has their work.
func (l *Lander) landing(ctx context.Context, branch string, w gitrepo.Worktree, paths []string) (ledger.Landing, error) {
	finder := l.Finder
	if w.Root != "" {
		finder = finder.In(l.State.Repo.In(w))
	}
	v, err := finder.WithHolds(l.State, ledger.Literals(paths)).Read(ctx)
	if err != nil {
		return ledger.Landing{}, err
	}
	landing := ledger.Landing{Branch: branch, By: v.Actor}
	landing.By.Rivals = l.State.Paths.Rivals(w)
	switch {
	case w.Root == "":
		landing.By.PassedHolds = nil // they are this worktree's, and not the branch's
	case w.GitDir == l.State.Repo.GitDir:
		landing.Owner = v.Actor.Name
	default:
		landing.Owner = l.State.AgentIn(v, w)
	}
	return landing, nil
}

// claimed refuses a step that changes a file which another agent has claimed.
func (l *Lander) claimed(ctx context.Context, s step) (*lease.Refusal, error) {
	patterns := ledger.Literals(s.diff.Paths())
	conflicts, _, err := l.Share.Consult(ctx, l.Finder.WithHolds(l.State, patterns), func(v *state.View) []lease.Conflict {
		return v.LandingConflicts(s.Landing, patterns, v.Now)
	})
	if len(conflicts) == 0 {
		return nil, err
	}
	r := &lease.Refusal{Cause: lease.FaultClaimed}
	for _, c := range conflicts {
		r.With, r.Paths = append(r.With, c.Holder.Agent), append(r.Paths, c.Example)
	}
	r.With, r.Paths = slices.Compact(slices.Sorted(slices.Values(r.With))), slices.Compact(slices.Sorted(slices.Values(r.Paths)))
	return r, err
}

// record journals a landing, and ends the leases and holds that were for it.
func (l *Lander) record(ctx context.Context, r request, a answer) error {
	defer l.Share.Remote().Push(ctx)
	uncommitted := r.uncommitted()
	return l.Finder.WithHolds(l.State, nil).Change(ctx, func(v *state.View) error {
		v.RecordLanding(r.Landing, a.Trunk, a.Paths, uncommitted, v.Now)
		return nil
	})
}
