package fleet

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

// Rivals makes and ends the groups of worktrees that try one task.
type Rivals struct {
	State  *state.Store
	Finder *work.Finder
}

// Groups returns the names of the worktrees in each group.
func (r Rivals) Groups() ([][]string, error) {
	groups, err := r.groups()
	var all [][]string
	for _, members := range groups {
		all = append(all, r.names(members))
	}
	return all, err
}

func (r Rivals) groups() (groups [][]gitrepo.Worktree, _ error) {
	all, err := r.State.Paths.Worktrees()
	for _, w := range all {
		if i := slices.IndexFunc(groups, func(members []gitrepo.Worktree) bool { return memo.AreRivals(members[0], w) }); i >= 0 {
			groups[i] = append(groups[i], w)
		} else if memo.Group(w) != "" {
			groups = append(groups, []gitrepo.Worktree{w})
		}
	}
	return groups, err
}

func (r Rivals) names(members []gitrepo.Worktree) (names []string) {
	for _, w := range members {
		names = append(names, r.State.Paths.Name(w))
	}
	return names
}

// find returns the worktrees that names stand for, each once.
func (r Rivals) find(ctx context.Context, names []string) (found []gitrepo.Worktree, _ error) {
	for _, name := range names {
		switch p, err := r.Finder.Piece(ctx, r.State.Paths, name); {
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
func (r Rivals) Form(ctx context.Context, names []string) error {
	members, err := r.find(ctx, names)
	if err != nil {
		return err
	}
	if len(members) < 2 {
		return errors.New("a group of rivals needs at least two worktrees")
	}
	groups, err := r.groups()
	id := ledger.NewID()
	for _, group := range containing(groups, members) {
		id, members = memo.Group(group[0]), append(members, group...)
	}
	for _, w := range members {
		err = errors.Join(err, memo.SetGroup(w, id))
	}
	return err
}

// End ends the groups that the named worktrees are in. With no name it ends this
// worktree's, or the only one. It returns the leases that had to end, since they overlapped.
func (r Rivals) End(ctx context.Context, names []string) ([]lease.Lease, error) {
	groups, err := r.chosen(ctx, names)
	if err != nil {
		return nil, err
	}
	return state.Update(ctx, r.State, func(v *state.View) (released []lease.Lease, err error) {
		for _, members := range groups {
			released = append(released, v.EndRivalry(v.Actor, r.names(members), v.Now)...)
			for _, w := range members {
				err = errors.Join(err, memo.SetGroup(w, ""))
			}
		}
		return released, err
	})
}

func (r Rivals) chosen(ctx context.Context, names []string) ([][]gitrepo.Worktree, error) {
	groups, err := r.groups()
	if err != nil {
		return nil, err
	}
	named, err := r.find(ctx, names)
	if i := slices.IndexFunc(named, func(w gitrepo.Worktree) bool { return memo.Group(w) == "" }); i >= 0 {
		return nil, fmt.Errorf("%s is in no group of rivals", r.State.Paths.Name(named[i]))
	}
	switch here := r.State.Repo.Worktree; {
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
