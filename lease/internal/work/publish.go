package work

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/budget"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// OwnWork finds this worktree's work for the decisions of one call.
type OwnWork struct {
	finder *Finder
	found  state.Facts[string, pending]

	thrownAway state.Facts[ledger.PublicationID, []string]
}

type pending struct {
	ledger.Work
	leftOut int
	err     error
}

// Own returns an OwnWork, which has not run git yet.
func (f *Finder) Own() OwnWork {
	return OwnWork{f, state.Facts[string, pending]{}, state.Facts[ledger.PublicationID, []string]{}}
}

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

// Publish tells other machines, which cannot see this worktree, of its work within patterns
// that are being released. If git fails they only miss a warning, which must not stop the release.
func (o OwnWork) Publish(ctx context.Context, v *state.View, patterns []pattern.Pattern) {
	if v.Link == nil || len(patterns) == 0 { // there is no one to tell, or nothing
		return
	}
	if w, err := o.Within(ctx, v, patterns); err == nil {
		w = w.Only(w.Paths[:min(len(w.Paths), maxPublishedPaths)])
		v.Publish(v.Actor, w, pattern.NewSet(patterns...).Match, o.finder.publishedFor(), v.Now)
	}
}

// PublishAll tells other machines of all the work in the worktrees that have some roots, with its outline.
func (o OwnWork) PublishAll(ctx context.Context, s *state.Store, v *state.View, roots []string) (err error) {
	if v.Link == nil || o.finder.Quiet {
		return nil
	}
	worktrees, err := s.Repo.Worktrees()
	if err != nil {
		return err
	}
	// What a worktree published is looked at again if it is gone, or has moved on to another branch.
	leftBehind := func(p *ledger.Publication) bool {
		i := slices.IndexFunc(worktrees, func(w gitrepo.Worktree) bool { return s.Paths.Name(w) == p.Worktree })
		return i < 0 || slices.Contains(roots, worktrees[i].Root) && s.Paths.Place(ctx, worktrees[i]).Branch != p.Work.Branch
	}
	for _, w := range worktrees {
		if w.Root != "" && slices.Contains(roots, w.Root) {
			err = errors.Join(err, o.publishWorktree(ctx, s, v, w))
		}
	}
	for _, p := range v.Published.All() {
		if p.Origin == v.Clone && p.Work.Landing == "" && leftBehind(p) {
			gone := o.thrownAway.Get(v, p.ID(), func() []string { return o.finder.thrownAway(ctx, v, p.Work) })
			v.Withdraw(p, func(path string) bool { return slices.Contains(gone, path) })
		}
	}
	return err
}

func (o OwnWork) publishWorktree(ctx context.Context, s *state.Store, v *state.View, w gitrepo.Worktree) error {
	f := o.finder.In(o.finder.Repo.In(w))
	if f.Repo.Jujutsu() || f.paused(w) || git.Stopped(w) {
		return nil
	}
	p := o.found.Get(v, w.Root, func() (p pending) {
		p.err = budget.Run(ctx, "listed the changed lines", func(ctx context.Context) (err error) {
			p.Work, p.leftOut, err = f.Outline(ctx, nil)
			return err
		})
		return p
	})
	switch {
	case errors.Is(p.err, ErrNoTrunk):
		return nil
	case p.err != nil:
		return fmt.Errorf("cannot tell other machines of the work in %s: %w", w.Root, p.err)
	}
	v.Publish(v.Actor.In(s.Paths.Place(ctx, w)), p.Work, func(string) bool { return true }, f.publishedFor(), v.Now)
	if p.leftOut > 0 {
		return fmt.Errorf("other machines were told of only %d of the %d changed files in %s", len(p.Paths), len(p.Paths)+p.leftOut, w.Root)
	}
	return nil
}

// thrownAway returns the paths of work, left behind by its worktree, that is neither on its
// branch, in a stash, nor on trunk. If git fails there are none.
func (f *Finder) thrownAway(ctx context.Context, v *state.View, w ledger.Work) []string {
	c, err := f.openFor(ctx, Recorded{w, true})
	if err != nil {
		return nil
	}
	defer c.close()
	tip, err := f.Repo.Resolve(ctx, localPrefix+w.Branch)
	gone := slices.Clone(w.Paths)
	if tip = cmp.Or(tip, f.fetchedTip(ctx, v, w.Branch)); tip != "" {
		gone = slices.DeleteFunc(gone, func(path string) bool {
			file, err := c.objects.Lookup(ctx, tip, path)
			return err != nil || file.ID != w.Traces[path].Base || file.ID == w.Traces[path].Blob
		})
	}
	if len(gone) == 0 || err != nil || c.mislaid(w.Worktree) {
		return nil
	}
	gone = slices.DeleteFunc(gone, c.stashed(ctx, w.Branch))
	if landed, err := c.reached(ctx, Recorded{w.Only(gone), true}, destination{known: tips(c.destinations(w.Branch)...)}); landed || err != nil {
		return nil
	}
	return gone
}

func (f *Finder) publishedFor() time.Duration { return cmp.Or(f.Dormant, ledger.JournalRetention) }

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
