package board

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/unmerged"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// pending is all of this worktree's unmerged work within some patterns.
type pending struct {
	unmerged.Work
	within []pattern.Pattern
}

func (b *Board) pending(ctx context.Context, patterns []pattern.Pattern) (pending, error) {
	if len(patterns) == 0 || b.repo.Root == "" {
		return pending{}, nil
	}
	work, err := b.survey(b.repo).Pending(ctx, patterns)
	if err != nil {
		return pending{}, err
	}
	return pending{work, patterns}, nil
}

// pendingAtEnd returns the work to publish when a turn, or a whole session, ends.
func (b *Board) pendingAtEnd(ctx context.Context, session bool) pending {
	if !b.shared() {
		return pending{}
	}
	v, err := b.read(ctx)
	if err != nil {
		return pending{} // ending it will say why
	}
	work, _ := b.pending(ctx, v.Ending(v.actor, session))
	return work
}

// publish tells other machines of work, for as long as a worktree takes to fall dormant.
func (b *Board) publish(v *view, work pending) {
	v.Publish(v.actor, work.within, work.Work, v.now.Add(cmp.Or(b.settings.Dormant, ledger.JournalRetention)))
}

// published returns the work that other machines have told of, while it has
// neither arrived here nor landed. Once it has landed, trunk tells of it.
func (b *Board) published(ctx context.Context, v *view, survey *unmerged.Survey, set *pattern.Set) (found []lease.Unmerged) {
	for _, p := range v.Published(set) {
		has, _ := survey.Has(ctx, p.Work)
		if has {
			continue
		}
		if landed, _ := survey.Landed(ctx, p.Work); landed {
			continue
		}
		u := lease.Unmerged{Agent: p.Agent, Worktree: p.Worktree, Branch: p.Work.Branch, State: lease.Committed}
		if p.Work.Dirty {
			u.State = lease.Uncommitted
		} else if p.Work.Branch != "" {
			u.Command = "git fetch -- " + prose.Arg(b.address().remote) + " " + prose.Arg("refs/heads/"+p.Work.Branch)
		}
		for _, u.Path = range p.Work.Paths {
			if set.Match(u.Path) && !b.settings.exempts(u.Path) && !slices.Contains(found, u) {
				found = append(found, u)
			}
		}
	}
	return found
}
