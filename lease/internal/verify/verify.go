package verify

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/rivals"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Verifier checks pieces of work together.
type Verifier struct {
	*Checker
	State  *state.Store
	Finder *work.Finder

	With      []string // branches and worktrees, besides this worktree
	All       bool     // all live work on this machine
	LocalOnly bool     // a fetched branch may not be named
}

// A piece is some work as it was at one moment.
type piece struct {
	work.Piece
	name         string
	commit, tree string // with its uncommitted files
}

// Verify returns what fails.
func (v *Verifier) Verify(ctx context.Context) (failures []lease.Failure, err error) {
	err = v.withScratch(func() error {
		pieces, err := v.gather(ctx)
		if err == nil {
			failures, err = v.judge(ctx, pieces)
		}
		return err
	})
	return failures, err
}

func (v *Verifier) withScratch(job func() error) (err error) {
	if v.Command == "" {
		return ErrNoCommand
	}
	if v.objects, err = git.NewScratch(v.Repo); err != nil {
		return err
	}
	defer v.objects.Remove()
	return job()
}

// gather returns trunk, and then the work that was asked for.
func (v *Verifier) gather(ctx context.Context) (pieces []piece, _ error) {
	trunk, err := v.Finder.FindTrunk(ctx)
	if err != nil {
		return nil, err
	}
	chosen, err := v.choose(ctx)
	if err != nil {
		return nil, err
	}
	view, err := v.State.Read(ctx)
	if err != nil {
		return nil, err
	}
	for _, s := range append([]work.Scanned{{Piece: trunk.Leading}}, chosen...) {
		if s.Tip == "" || slices.ContainsFunc(pieces, func(p piece) bool { return p.Key == s.Key }) {
			continue
		}
		p := piece{Piece: s.Piece, name: s.Branch}
		if s.Worktree.Root != "" {
			p.name = v.State.AgentIn(view, s.Worktree)
		}
		if p.commit, p.tree, err = snapshot(ctx, v.Repo, v.objects, s); err != nil {
			return nil, err
		}
		pieces = append(pieces, p)
	}
	return pieces, nil
}

func (v *Verifier) choose(ctx context.Context) ([]work.Scanned, error) {
	chosen, err := v.Finder.Named(ctx, v.State.Paths, v.With)
	if i := slices.IndexFunc(chosen, func(s work.Scanned) bool { return s.Remote }); i >= 0 && v.LocalOnly {
		return nil, fmt.Errorf("%s is a fetched branch, which only a person may run", chosen[i].Branch)
	}
	if err != nil || !v.All {
		return chosen, err
	}
	local, err := v.Finder.Local(ctx)
	groups := rivals.Groups{State: v.State, Finder: v.Finder}
	return slices.DeleteFunc(append(chosen, local...), func(s work.Scanned) bool {
		winner, _ := groups.BeatenBy(ctx, s.Worktree) // in doubt, check it
		return winner != ""
	}), err
}

// snapshot returns the commit that some work would be if all of it were committed.
func snapshot(ctx context.Context, repo *gitrepo.Repo, store *git.Scratch, s work.Scanned) (commit, tree string, err error) {
	if commit = s.Tip; len(s.Files) > 0 {
		objects, in := git.NewObjects(repo), repo.In(s.Worktree)
		defer objects.Close()
		if err = store.Add(ctx, in, s.Files); err == nil {
			commit, err = store.Snapshot(ctx, objects, in, s.Tip, s.Files)
		}
	}
	if err == nil {
		tree, err = git.TreeOf(ctx, repo, store, commit)
	}
	return commit, tree, err
}
