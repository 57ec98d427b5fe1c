package work

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// maxPublishedPaths bounds what one release adds to every later push.
const maxPublishedPaths = 1000

// OwnWork finds this worktree's work for the decisions of one call.
type OwnWork struct {
	finder *Finder
	found  state.Facts[string, pending]
}

type pending struct {
	ledger.Work
	err error
}

// Own returns an OwnWork, which has not run git yet.
func (f *Finder) Own() OwnWork { return OwnWork{f, state.Facts[string, pending]{}} }

// Within is [Finder.Pending] for use in a decision.
func (o OwnWork) Within(ctx context.Context, v *state.View, patterns []pattern.Pattern) (ledger.Work, error) {
	if len(patterns) == 0 || o.finder.Repo.Root == "" {
		return ledger.Work{}, nil
	}
	p := o.found.Get(v, fmt.Sprintf("%q", patterns), func() (p pending) {
		p.Work, p.err = o.finder.Pending(ctx, patterns)
		return p
	})
	return p.Work, p.err
}

// Publish tells other machines, which cannot see this worktree, of its work within
// patterns that are being released. That replaces what they were told of those
// paths before, so work that was undone is forgotten. If git fails they only miss
// a warning, which must not stop the release.
func (o OwnWork) Publish(ctx context.Context, v *state.View, patterns []pattern.Pattern) {
	if v.Link == nil || len(patterns) == 0 { // there is no one to tell, or nothing
		return
	}
	work, err := o.Within(ctx, v, patterns)
	if err != nil {
		return
	}
	set := pattern.NewSet(patterns...)
	for _, p := range v.Published.Near(set) {
		if p.Origin != v.Clone || p.Worktree != v.Actor.Checkout || p.Work.Branch != work.Branch {
			continue
		}
		if p.Work = p.Work.Only(slices.DeleteFunc(p.Work.Paths, set.Match)); len(p.Work.Paths) == 0 {
			v.Published.Remove(p)
		}
	}
	if v.Changed = true; len(work.Paths) > 0 {
		v.Published.Add(&ledger.Publication{
			Agent: v.Actor.Name, Worktree: v.Actor.Checkout, Origin: v.Clone,
			Work:      work.Only(work.Paths[:min(len(work.Paths), maxPublishedPaths)]),
			ExpiresAt: v.Now.Add(cmp.Or(o.finder.Dormant, ledger.JournalRetention)),
		})
	}
}

// PublishLandings marks what this clone has published as landed, once the remote's
// trunk has it. Other machines know the work only as it was released, and would not
// recognise it after an amend. It looks once for each tip of that trunk.
func (f *Finder) PublishLandings(ctx context.Context, s *state.Store) (wrote bool, _ error) {
	trunks, err := findTrunks(ctx, f.Repo, f.Trunk)
	i := slices.IndexFunc(trunks, func(t *side) bool { return t.remote })
	if i < 0 {
		return false, err
	}
	tip := trunks[i].tip
	looked := s.Memos.File(memo.Told, "landings", tip)
	if looked.Exists() {
		return false, nil
	}
	landed := state.Facts[ledger.PublicationID, bool]{}
	v, err := s.Try(ctx, func(v *state.View) {
		for _, p := range v.Published.All() {
			if v.Link != nil && p.Origin == v.Clone && p.Work.Landing == "" && landed.Get(v, p.ID(), func() bool {
				ok, _ := f.Landed(ctx, Recorded{p.Work, true}, tip)
				return ok
			}) {
				p.Work.Landing, v.Link.Behind, v.Changed = tip, true, true
			}
		}
	})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return false, err
	}
	looked.First()
	return v.Changed, nil
}

// published returns the work within set that other machines have told of, while it
// has neither arrived here nor landed. Once it has landed, it is a change on trunk.
func (f *Finder) published(ctx context.Context, v *state.View, set *pattern.Set) (found []lease.Unmerged) {
	if v.Link == nil {
		return nil
	}
	fetch := "git fetch -- " + prose.Arg(v.Link.Target[:max(0, strings.LastIndexByte(v.Link.Target, ' '))])
	for _, p := range v.Published.Near(set) {
		if p.Origin == v.Clone || !slices.ContainsFunc(p.Work.Paths, set.Match) {
			continue
		}
		if has, _ := f.Has(ctx, Recorded{Work: p.Work}); has {
			continue
		}
		if landed, _ := f.Landed(ctx, Recorded{Work: p.Work}); landed {
			continue
		}
		u := lease.Unmerged{Agent: p.Agent, Worktree: p.Worktree, Branch: p.Work.Branch, State: lease.Committed}
		switch {
		case p.Work.Landing != "":
			u.Command = fetch
		case p.Work.Dirty:
			u.State = lease.Uncommitted
		case p.Work.Branch != "":
			u.Command = fetch + " " + prose.Arg(localPrefix+p.Work.Branch)
		}
		for _, u.Path = range p.Work.Paths {
			if set.Match(u.Path) && !f.exempt(u.Path) && !slices.Contains(found, u) {
				found = append(found, u)
			}
		}
	}
	return found
}
