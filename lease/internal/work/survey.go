package work

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/git-dibs/git-dibs/lease/internal/git"
)

// A Survey is all the work on this machine.
type Survey struct {
	Trunks  []Piece
	NoTrunk bool       // so the main worktree's branch stands in
	Work    []Surveyed // the worktrees, then the live local branches that none has
}

// Surveyed is a piece of work, and how far it has got.
type Surveyed struct {
	Scanned
	State         State // "" until git has answered
	Ahead, Behind int   // in commits, against trunk
}

// Changed returns how many files s has changed since it left trunk.
func (s Surveyed) Changed() int {
	paths := slices.AppendSeq(s.Diff.Paths(), maps.Keys(s.Files))
	slices.Sort(paths)
	return len(slices.Compact(paths))
}

// IsTrunk reports whether p is trunk's own branch.
func (s Survey) IsTrunk(p Piece) bool {
	return slices.ContainsFunc(s.Trunks, func(t Piece) bool { return t.LocalName() == p.Branch })
}

// Survey looks through all the work at once, with one git status in each worktree. It
// tells progress, from one goroutine at a time, whenever it knows more. If ctx ends, or git
// fails on some of the work, it still returns what it has found of the rest.
func (f *Finder) Survey(ctx context.Context, progress func(Survey)) (Survey, error) {
	r, err := f.open(ctx)
	if err != nil {
		return Survey{}, err
	}
	defer r.close()
	all, err := r.list(ctx)
	if err != nil {
		return all, err
	}
	var mu sync.Mutex
	var failures []error
	_, _ = inParallel(slices.Clone(all.Work), func(s Surveyed) (struct{}, error) {
		found, err := r.survey(ctx, s, all.Trunks)
		mu.Lock()
		defer mu.Unlock()
		if ctx.Err() != nil {
			return struct{}{}, nil
		}
		if err != nil {
			found.State, failures = Unreadable, append(failures, fmt.Errorf("cannot look through %s: %w", cmp.Or(s.Worktree.Root, s.Branch), err))
		}
		all.Work = slices.Clone(all.Work) // progress may have kept the last one
		all.Work[slices.IndexFunc(all.Work, func(o Surveyed) bool { return o.Key == s.Key && o.Worktree == s.Worktree })] = found
		progress(all)
		return struct{}{}, nil
	})
	return all, errors.Join(failures...)
}

// list returns the work to survey, each piece with its fork if it has one.
func (r *reader) list(ctx context.Context) (s Survey, _ error) {
	worktrees, err := r.Repo.Worktrees()
	if err != nil {
		return s, err
	}
	live, err := r.Live(ctx)
	s.NoTrunk = len(r.trunks) == 0
	var awaited []string // by a rebase, whose worktree answers for them
	for _, w := range worktrees {
		awaited = append(awaited, git.Awaited(w)...)
		var piece Surveyed
		if at, err := visit(ctx, r.Repo.In(w)); err != nil {
			piece.Worktree, piece.State = w, Unreadable
		} else if i := slices.IndexFunc(live.Pieces, func(p Piece) bool { return p.Worktree.GitDir == w.GitDir && p.Tip == at.tip }); i >= 0 {
			piece.Piece = live.Pieces[i]
		} else {
			piece.Piece = at.piece()
		}
		s.Work = append(s.Work, piece)
	}
	for _, p := range live.Pieces {
		if p.Trunk {
			s.Trunks = append(s.Trunks, p)
		} else if p.Worktree.Root == "" && !p.Remote && !slices.Contains(awaited, p.Branch) {
			s.Work = append(s.Work, Surveyed{Scanned: Scanned{Piece: p}})
		}
	}
	return s, err
}

func (r *reader) survey(ctx context.Context, s Surveyed, trunks []Piece) (Surveyed, error) {
	at := r.sideOf(s.Piece)
	if at.repo != nil && r.paused(s.Worktree) {
		s.State = Paused
	}
	if s.State != "" {
		return s, nil
	}
	m, err := r.scan(ctx, at)
	if err != nil || m.side == nil {
		return s, err
	}
	s.Files, s.State = m.files, m.state
	// After a plain merge, only the reflog shows that the commits were its own.
	onTrunk := len(r.trunks) == 0 || s.Branch == r.trunks[0].branch
	switch {
	case s.State != Behind:
	case !onTrunk && at.repo != nil && git.MadeIn(ctx, at.repo, s.Tip):
		s.State = Landed
	case len(r.trunks) > 0 && slices.ContainsFunc(trunks, func(t Piece) bool { return t.Tip == s.Tip }):
		s.State = Current
	}
	if len(trunks) > 0 && s.Tip != "" {
		s.Ahead, s.Behind, err = r.history.Distance(ctx, s.Tip, trunks[0].Tip)
	}
	return s, err
}
