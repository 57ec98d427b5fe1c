package board

import (
	"context"
	"fmt"

	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// settleHolds looks into the leases that wait for a merge and overlap patterns,
// or all of them for nil. It ends those whose work has landed, and lets v's
// actor past those whose work its worktree already has.
func (b *Board) settleHolds(ctx context.Context, v *view, patterns []pattern.Pattern) {
	b.settleHoldsIn(ctx, v, b.repo, patterns)
}

func (b *Board) settleHoldsIn(ctx context.Context, v *view, from *gitrepo.Repo, patterns []pattern.Pattern) {
	survey := b.survey(from)
	for _, r := range v.Holds(patterns) {
		landed, err := survey.Landed(ctx, *r.Hold)
		if err != nil {
			b.warn(fmt.Errorf("cannot tell whether %s has landed: %w", r.Branch, err))
		}
		if landed {
			v.Land(r, v.now)
		} else if patterns != nil && from.Root != "" && r.Agent != v.actor.Name {
			if has, _ := survey.Has(ctx, *r.Hold); has {
				v.actor.Past = append(v.actor.Past, r.ID)
			}
		}
	}
}
