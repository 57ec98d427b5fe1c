// Package rivals keeps the groups of worktrees that try one task, and says which member
// has won. Membership is a memo, which the packages below read for themselves.
package rivals

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// Groups are a repository's groups of rivals.
type Groups struct {
	State  *state.Store
	Finder *work.Finder
}

// List returns the names of the worktrees in each group.
func (g Groups) List() ([][]string, error) {
	groups, err := g.groups()
	var all [][]string
	for _, members := range groups {
		all = append(all, g.names(members))
	}
	return all, err
}

func (g Groups) groups() (groups [][]gitrepo.Worktree, _ error) {
	all, err := g.State.Paths.Worktrees()
	for _, w := range all {
		if i := slices.IndexFunc(groups, func(members []gitrepo.Worktree) bool { return memo.AreRivals(members[0], w) }); i >= 0 {
			groups[i] = append(groups[i], w)
		} else if memo.Group(w) != "" {
			groups = append(groups, []gitrepo.Worktree{w})
		}
	}
	return groups, err
}

func (g Groups) names(members []gitrepo.Worktree) (names []string) {
	for _, w := range members {
		names = append(names, g.State.Paths.Name(w))
	}
	return names
}

// find returns the worktrees that names stand for, each once.
func (g Groups) find(ctx context.Context, names []string) (found []gitrepo.Worktree, _ error) {
	for _, name := range names {
		switch p, err := g.Finder.Piece(ctx, g.State.Paths, name); {
		case err != nil:
			return nil, err
		case p.Worktree.Root == "" || name == "":
			return nil, fmt.Errorf("no worktree is called %q or has that branch checked out", name)
		case !slices.Contains(found, p.Worktree):
			found = append(found, p.Worktree)
		}
	}
	return found, nil
}

// Form makes rivals of some worktrees, and of all that are already the rivals of one of them.
func (g Groups) Form(ctx context.Context, names []string) error {
	members, err := g.find(ctx, names)
	if err != nil {
		return err
	}
	if len(members) < 2 {
		return errors.New("a group of rivals needs at least two worktrees")
	}
	groups, err := g.groups()
	id := ledger.NewID()
	for _, group := range containing(groups, members) {
		id, members = memo.Group(group[0]), append(members, group...)
	}
	for _, w := range members {
		if memo.Group(w) == "" {
			g.noteEarlierWork(ctx, id, w)
		}
		err = errors.Join(err, memo.SetGroup(w, id))
	}
	return err
}

// End ends the groups that the named worktrees are in. With no name it ends this
// worktree's, or the only one. It returns the leases that had to end, since they overlapped.
func (g Groups) End(ctx context.Context, names []string) ([]lease.Lease, error) {
	groups, err := g.chosen(ctx, names)
	if err != nil {
		return nil, err
	}
	for _, w := range slices.Concat(groups...) { // first, so that no further lease overlaps
		if err := memo.SetGroup(w, ""); err != nil {
			return nil, err
		}
	}
	return state.Update(ctx, g.State, func(v *state.View) (released []lease.Lease, _ error) {
		for _, members := range groups {
			released = append(released, v.EndRivalry(v.Actor, g.names(members), v.Now)...)
		}
		return released, nil
	})
}

func (g Groups) chosen(ctx context.Context, names []string) ([][]gitrepo.Worktree, error) {
	groups, err := g.groups()
	if err != nil {
		return nil, err
	}
	named, err := g.find(ctx, names)
	if i := slices.IndexFunc(named, func(w gitrepo.Worktree) bool { return memo.Group(w) == "" }); i >= 0 {
		return nil, fmt.Errorf("%s is in no group of rivals", g.State.Paths.Name(named[i]))
	}
	switch here := g.State.Repo.Worktree; {
	case len(names) > 0:
		return containing(groups, named), err
	case memo.Group(here) != "":
		return containing(groups, []gitrepo.Worktree{here}), nil
	case len(groups) > 1:
		return nil, fmt.Errorf("there are %d groups of rivals: name a worktree of the one to end", len(groups))
	}
	return groups, nil
}

// containing returns the groups that have one of some worktrees.
func containing(groups [][]gitrepo.Worktree, some []gitrepo.Worktree) [][]gitrepo.Worktree {
	return slices.DeleteFunc(groups, func(members []gitrepo.Worktree) bool {
		return !slices.ContainsFunc(some, func(w gitrepo.Worktree) bool { return memo.Group(w) == memo.Group(members[0]) })
	})
}
