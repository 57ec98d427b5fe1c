package work

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/paths"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// Scanned is a piece of work, without its fork, and all its uncommitted files.
type Scanned struct {
	Piece
	Files map[string]git.Version // as [git.Status] returns them
}

// Active returns this worktree and the others that have work of their own, and then
// trunk. This worktree comes first. It counts even if it is paused, since its user has
// asked. Unless all pairs are wanted, so does trunk's own checkout, where others get merged.
func (f *Finder) Active(ctx context.Context, allPairs bool) ([]Scanned, error) {
	if f.Repo.Jujutsu() && !allPairs {
		return nil, errJujutsu
	}
	r, err := f.open(ctx)
	if err != nil {
		return nil, err
	}
	defer r.close()
	worktrees, err := r.worktrees(ctx, func(w gitrepo.Worktree) bool { return !r.isHere(w) && r.paused(w) })
	if err != nil {
		return nil, err
	}
	trunks, err := r.trunkPieces(ctx)
	var active []Scanned
	for _, m := range worktrees {
		isTrunk := slices.ContainsFunc(trunks, func(t Piece) bool { return t.Tip == m.tip }) && len(m.files) == 0
		receives := !allPairs && r.isHere(m.worktree()) && m.state == Behind && len(r.trunks) > 0 && m.branch == r.trunks[0].branch
		switch {
		case m.state != Active && !receives:
		case r.isHere(m.worktree()):
			active = slices.Insert(active, 0, Scanned{m.piece(), m.files})
		case !isTrunk:
			active = append(active, Scanned{m.piece(), m.files})
		}
	}
	for _, trunk := range trunks {
		active = append(active, Scanned{Piece: trunk})
	}
	return active, err
}

// Named returns this worktree, and then the work that each name stands for, whatever
// its age. A name is a branch's, or else a worktree's name or path. A branch that is
// checked out includes its worktree's uncommitted files.
func (f *Finder) Named(ctx context.Context, resolver *paths.Resolver, names []string) ([]Scanned, error) {
	if f.Repo.Jujutsu() {
		return nil, errJujutsu
	}
	r, err := f.open(ctx)
	if err != nil {
		return nil, err
	}
	defer r.close()
	sides := []*side{r.here}
	for _, name := range names {
		s, err := r.named(ctx, resolver, name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(sides, func(known *side) bool { return known.piece().Key == s.piece().Key }) {
			sides = append(sides, s)
		}
	}
	return inParallel(sides, func(s *side) (Scanned, error) {
		files, err := r.uncommitted(ctx, s, everything())
		return Scanned{s.piece(), files}, err
	})
}

func (r *reader) named(ctx context.Context, resolver *paths.Resolver, name string) (*side, error) {
	all, err := resolver.Worktrees()
	if err != nil {
		return nil, err
	}
	var byWorktree *side
	folder, inside, _ := resolver.File(name, false)
	for _, w := range all {
		switch s, err := visit(ctx, r.Repo.In(w)); {
		case err != nil:
		case s.branch == name && name != "":
			return s, nil
		case resolver.Name(w) == name, inside && folder.Path == "" && folder.Worktree == w && name != "":
			byWorktree = s
		}
	}
	for _, prefix := range []string{localPrefix, remotePrefix} {
		if tip, err := r.Repo.Resolve(ctx, prefix+name); tip != "" || err != nil {
			return &side{branch: name, tip: tip, remote: prefix == remotePrefix}, err
		}
	}
	if byWorktree == nil {
		return nil, fmt.Errorf("no branch or worktree is called %q", name)
	}
	return byWorktree, nil
}

// Piece returns the work that a name stands for in [Finder.Named], or for "" this worktree's.
func (f *Finder) Piece(ctx context.Context, resolver *paths.Resolver, name string) (Piece, error) {
	if f.Repo.Jujutsu() && name == "" {
		return Piece{}, errJujutsu
	}
	r, err := f.open(ctx)
	if err != nil {
		return Piece{}, err
	}
	defer r.close()
	s := r.here
	if name != "" {
		if s, err = r.named(ctx, resolver, name); err != nil {
			return Piece{}, err
		}
	}
	return s.piece(), nil
}

// Local returns all live work on this machine that has yet to land: that of the active
// worktrees, and of the local branches that no worktree has.
func (f *Finder) Local(ctx context.Context) ([]Scanned, error) {
	all, err := f.Active(ctx, true)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(s Scanned) bool { return s.Trunk })
	r, err := f.open(ctx)
	if err != nil {
		return nil, err
	}
	defer r.close()
	live, err := f.Live(ctx)
	for _, p := range live.Pieces {
		if err == nil && !p.Trunk && !p.Remote && p.Worktree.Root == "" {
			var state State
			if state, err = r.progress(ctx, worktreeWork{side: &side{branch: p.Branch, tip: p.Tip}}, tips(r.trunks...)); state == Active {
				all = append(all, Scanned{Piece: p})
			}
		}
	}
	return all, err
}
