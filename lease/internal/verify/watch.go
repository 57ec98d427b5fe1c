package verify

import (
	"context"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/state"
)

// Watch verifies at once, and again whenever the work has changed, until ctx ends. Work
// whose agent is in the middle of a turn is taken as it was before that turn.
func (v *Verifier) Watch(ctx context.Context, report func([]lease.Failure) error) error {
	return v.withScratch(func() error {
		var last []piece
		for {
			start := time.Now()
			pieces, err := v.gather(ctx)
			pause := max(state.RecheckEvery, 5*time.Since(start))
			if err != nil && (last == nil || ctx.Err() != nil) {
				return err
			}
			// Worktrees come and go, so a later look may fail where the next one does not.
			if pieces = v.atRest(pieces, last); err != nil {
				v.State.Warn(err)
			} else if !slices.EqualFunc(pieces, last, func(a, b piece) bool { return a.tree == b.tree }) {
				failures, err := v.judge(ctx, pieces)
				if err == nil {
					err = report(failures)
				}
				if err != nil {
					return err
				}
				last, v.Again, v.results = pieces, false, nil
			}
			if err := state.Sleep(ctx, pause); err != nil {
				return err
			}
		}
	})
}

// longestTool is how long after its last tool an agent still counts as being in its turn.
const longestTool = 10 * time.Minute

func (v *Verifier) atRest(pieces, last []piece) (resting []piece) {
	for _, p := range pieces {
		if p.Worktree.Root == "" || !v.State.Memos.Turn(p.Worktree).Within(longestTool, v.State.Now()) {
			resting = append(resting, p)
		} else if i := slices.IndexFunc(last, func(old piece) bool { return old.Key == p.Key }); i >= 0 {
			resting = append(resting, last[i])
		}
	}
	return resting
}
