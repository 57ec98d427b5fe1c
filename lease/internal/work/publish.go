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

	abandoned state.Facts[ledger.PublicationID, bool]
}

type pending struct {
	ledger.Work
	err error
}

// Own returns an OwnWork, which has not run git yet.
func (f *Finder) Own() OwnWork {
	return OwnWork{f, state.Facts[string, pending]{}, state.Facts[ledger.PublicationID, bool]{}}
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
	for _, w := range worktrees {
		if w.Root != "" && slices.Contains(roots, w.Root) {
			err = errors.Join(err, o.publishWorktree(ctx, s, v, w))
		}
	}
	o.withdrawAbandoned(ctx, s, v, worktrees)
	return err
}

func (o OwnWork) publishWorktree(ctx context.Context, s *state.Store, v *state.View, w gitrepo.Worktree) error {
	f := o.finder.In(o.finder.Repo.In(w))
	if f.Repo.Jujutsu() || f.paused(w) || git.Stopped(w) {
		return nil
	}
	p := o.found.Get(v, w.Root, func() (p pending) {
		p.err = budget.Run(ctx, "listed the changed lines", func(ctx context.Context) (err error) {
			p.Work, err = f.Outline(ctx)
			return err
		})
		return p
	})
	switch {
	case errors.Is(p.err, ErrNoTrunk):
	case p.err != nil:
		return fmt.Errorf("cannot tell other machines of the work in %s: %w", w.Root, p.err)
	default:
		v.Publish(v.Actor.In(s.Paths.Place(ctx, w)), p.Work, func(string) bool { return true }, f.publishedFor(), v.Now)
	}
	return nil
}

// withdrawAbandoned takes back the work that was thrown away with its worktree and branch.
func (o OwnWork) withdrawAbandoned(ctx context.Context, s *state.Store, v *state.View, worktrees []gitrepo.Worktree) {
	for _, p := range v.Published.All() {
		isThere := func(w gitrepo.Worktree) bool { return s.Paths.Name(w) == p.Worktree }
		if p.Origin == v.Clone && p.Work.Landing == "" && !slices.ContainsFunc(worktrees, isThere) &&
			o.abandoned.Get(v, p.ID(), func() bool { return o.finder.isAbandoned(ctx, p.Work) }) {
			v.Withdraw(p, func(string) bool { return true })
		}
	}
}

func (f *Finder) isAbandoned(ctx context.Context, w ledger.Work) bool {
	if tip, err := f.Repo.Resolve(ctx, localPrefix+w.Branch); tip != "" || err != nil {
		return false
	}
	landed, err := f.Landed(ctx, Recorded{w, true})
	return !landed && err == nil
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
