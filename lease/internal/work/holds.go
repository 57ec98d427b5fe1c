package work

import (
	"context"
	"fmt"

	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// WithHolds returns a store whose views are up to date on the holds that overlap
// patterns, or on all of them for nil. A hold whose work has landed is ended, and
// the caller may pass one whose work this worktree already has. The store asks git
// about each hold once, so it is for one call.
func (f *Finder) WithHolds(s *state.Store, patterns []pattern.Pattern) *state.Store {
	landed, arrived := state.Facts[string, bool]{}, state.Facts[string, bool]{}
	return s.With(func(ctx context.Context, v *state.View) {
		for _, r := range v.Holds(patterns) {
			id, w := r.ID, Recorded{*r.Hold, !v.Foreign(r.Origin)}
			hasLanded := func() bool {
				ok, err := f.Landed(ctx, w)
				if err != nil {
					s.Warn(fmt.Errorf("cannot tell whether %s has landed: %w", w.Branch, err))
				}
				return ok
			}
			hasArrived := func() (ok bool) {
				if !landed[id] {
					ok, _ = f.Has(ctx, w)
				}
				return ok
			}
			if landed.Get(v, id, hasLanded) {
				v.Land(r, v.Now)
			} else if patterns != nil && f.Repo.Root != "" && !f.Repo.Jujutsu() && r.Agent != v.Actor.Name && arrived.Get(v, id, hasArrived) {
				v.Actor.PassedHolds = append(v.Actor.PassedHolds, id)
			}
		}
	})
}
