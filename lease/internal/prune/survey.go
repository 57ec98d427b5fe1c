package prune

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/work"
)

// A candidate is a worktree with its branch, or a branch that no worktree has checked
// out. It goes whole or stays whole.
type candidate struct {
	work.Piece
	folder  string   // of its worktree, even if that is gone
	awaited []string // the branches that a rebase or a bisect there needs
}

func (c candidate) leftover(in *obstacle) lease.Leftover {
	l := lease.Leftover{Branch: c.Branch, Worktree: c.folder, Commit: c.Tip}
	if in != nil {
		l.Cause, l.Reason = in.cause, in.reason
	}
	return l
}

func pieces(candidates ...candidate) (all []work.Piece) {
	for _, c := range candidates {
		all = append(all, c.Piece)
	}
	return all
}

// A survey is the repository and the ledger at one moment.
type survey struct {
	*Pruner
	trunk      string
	candidates []candidate // the worktrees first
	upstreams  map[string]string
	stashes    []git.Stash
	view       *state.View
}

func (p *Pruner) survey(ctx context.Context) (*survey, error) {
	trunk, err := p.Finder.FindTrunk(ctx)
	if err != nil {
		return nil, err
	}
	s := &survey{Pruner: p, trunk: trunk.Branch, stashes: git.Stashes(ctx, p.State.Repo)}
	if err := s.addWorktrees(ctx); err != nil {
		return nil, err
	}
	if err := s.addBranches(ctx); err != nil {
		return nil, err
	}
	if s.upstreams, err = git.Upstreams(ctx, p.State.Repo); err != nil {
		return nil, err
	}
	s.view, err = p.Finder.WithHolds(p.State, nil).Read(ctx)
	return s, err
}

func (s *survey) addWorktrees(ctx context.Context) error {
	worktrees, err := git.Worktrees(s.State.Repo)
	for _, w := range worktrees {
		branch, tip, err := s.State.Repo.In(w.Worktree).Head(ctx)
		if err != nil { // it could have any branch checked out
			return fmt.Errorf("cannot tell what is checked out in %s: %w", w.Folder, err)
		}
		piece := work.Piece{Branch: branch, Tip: tip, Worktree: w.Worktree}
		s.candidates = append(s.candidates, candidate{piece, w.Folder, git.Awaited(w.Worktree)})
	}
	return err
}

func (s *survey) addBranches(ctx context.Context) error {
	branches, err := git.Branches(ctx, s.State.Repo)
	worktrees := s.candidates
	for _, b := range branches {
		name, local := strings.CutPrefix(b.Ref, "refs/heads/")
		if local && !slices.ContainsFunc(worktrees, func(c candidate) bool { return c.Branch == name }) {
			s.candidates = append(s.candidates, candidate{Piece: work.Piece{Branch: name, Tip: b.Tip, Committed: b.Committed}})
		}
	}
	return err
}

// chosen returns the candidates that were named, or all of them if none was.
func (s *survey) chosen() (chosen []candidate, _ error) {
	if len(s.Names) == 0 {
		return slices.DeleteFunc(slices.Clone(s.candidates), func(c candidate) bool { return s.Only != nil && !s.Only(c.Piece) }), nil
	}
	var seen []int
	for _, name := range s.Names {
		i := s.named(name)
		if i < 0 || name == "" {
			return nil, fmt.Errorf("no local branch or worktree is called %q", name)
		}
		if !slices.Contains(seen, i) {
			seen, chosen = append(seen, i), append(chosen, s.candidates[i])
		}
	}
	return chosen, nil
}

// named finds a branch by its name, or else a worktree by its name or path.
func (s *survey) named(name string) int {
	if i := slices.IndexFunc(s.candidates, func(c candidate) bool { return c.Branch == name }); i >= 0 {
		return i
	}
	file, inside, _ := s.State.Paths.File(name, false)
	return slices.IndexFunc(s.candidates, func(c candidate) bool {
		return c.folder != "" && (c.folder == name || s.State.Paths.Name(c.Worktree) == name || inside && file.Path == "" && file.Worktree == c.Worktree)
	})
}
