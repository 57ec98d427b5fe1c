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

// recordLandings marks what this clone has published as landed, once the
// remote's trunk has it. Other machines know the work only as it was released,
// and would not recognise it after an amend. It looks once for each tip of trunk.
func (b *Board) recordLandings(ctx context.Context) (wrote bool, _ error) {
	survey := b.survey(b.repo)
	tip, err := survey.Upstream(ctx)
	if tip == "" || b.memory.known("landings", tip) {
		return false, err
	}
	v, err := b.read(ctx)
	if err != nil {
		return false, err
	}
	landed := slices.DeleteFunc(v.Unlanded(), func(p *ledger.Publication) bool {
		ok, _ := survey.LandedIn(ctx, p.Work, tip)
		return !ok
	})
	if len(landed) > 0 {
		err = b.change(ctx, func(v *view) error { v.MarkLanded(landed, tip); return nil })
		wrote = err == nil
	}
	if err = cmp.Or(err, ctx.Err()); err == nil {
		b.memory.first("landings", tip)
	}
	return wrote, err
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
		switch fetch := "git fetch -- " + prose.Arg(b.address().remote); {
		case p.Work.Landing != "":
			u.Command = fetch
		case p.Work.Dirty:
			u.State = lease.Uncommitted
		case p.Work.Branch != "":
			u.Command = fetch + " " + prose.Arg("refs/heads/"+p.Work.Branch)
		}
		for _, u.Path = range p.Work.Paths {
			if set.Match(u.Path) && !b.settings.exempts(u.Path) && !slices.Contains(found, u) {
				found = append(found, u)
			}
		}
	}
	return found
}
