// Package land moves trunk, and only ever to a tree that has passed.
//
// Landers wait in a queue of files. Whoever is first takes along the others' branches,
// and leaves each an answer. A lander that dies loses its place at once.
package land

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/git/change"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/rivals"
	"github.com/git-dibs/git-dibs/lease/internal/share"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/verify"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Lander lands branches for one caller.
type Lander struct {
	State   *state.Store
	Share   *share.Link
	Finder  *work.Finder
	Checker *verify.Checker

	Method      Method
	Push        bool // land on the remote's trunk
	NoVerify    bool
	LocalOnly   bool // a fetched branch may not be named
	Interactive bool

	trunk   trunk
	history *git.History
	landed  []step // by this lander, for itself or for others
}

// An Outcome is what became of the branches.
type Outcome struct {
	Landed      []string
	Already     []string // those of them that trunk had before
	Refused     []lease.Refusal
	Uncommitted map[string][]string // by branch, the files that were left out
	TrunkName   string
	Trunk       string // its commit
}

// A request is a branch that waits to land, at the commit that it had then.
type request struct {
	ledger.Landing
	Key      string           // of its piece of work
	Worktree gitrepo.Worktree // zero unless it is checked out
	Tip      string
	Paths    []string // that it has changed since it left trunk

	empty bool // trunk already had all its commits

	uncommitted func() []string
}

// An answer is what became of a request.
type answer struct {
	Trunk   string         // where it was afterwards
	Paths   []string       // that the branch has changed there
	Refusal *lease.Refusal // nil if it has landed
}

// Land lands the named branches in order, or this worktree's. A branch that is refused
// is tried once more if another has landed, since it may have needed that one.
func (l *Lander) Land(ctx context.Context, names []string) (o Outcome, _ error) {
	if l.Checker.Command == "" && !l.NoVerify {
		return o, verify.ErrNoCommand
	}
	requests, err := l.prepare(ctx, names)
	if err != nil {
		return o, err
	}
	o.TrunkName, o.Uncommitted = l.trunk.name(), map[string][]string{}
	refused := map[string]lease.Refusal{}
	settle := func(r request, a answer) {
		o.Trunk = a.Trunk
		if files := r.uncommitted(); len(files) > 0 {
			o.Uncommitted[r.Branch] = files
		}
		if a.Refusal == nil {
			delete(refused, r.Branch)
			o.Landed = append(o.Landed, r.Branch)
			if r.empty && a.Paths == nil {
				o.Already = append(o.Already, r.Branch)
			} else {
				l.State.Warn(l.record(context.WithoutCancel(ctx), r, a))
			}
		} else if first, again := refused[r.Branch]; !again || first.Cause != lease.FaultTogether || a.Refusal.Cause != lease.FaultFails {
			refused[r.Branch] = *a.Refusal // the first time round, its partner was not part of trunk yet
		}
	}
	if err = l.queue(ctx, requests, settle); err == nil && len(o.Landed) > 0 {
		err = l.queue(ctx, slices.DeleteFunc(slices.Clone(requests), func(r request) bool { return refused[r.Branch].Cause == "" }), settle)
	}
	for _, r := range requests {
		if refusal, ok := refused[r.Branch]; ok {
			o.Refused = append(o.Refused, refusal)
			l.remember(ctx, r, refusal)
		}
	}
	return o, err
}

func (l *Lander) prepare(ctx context.Context, names []string) (requests []request, _ error) {
	found, err := l.Finder.FindTrunk(ctx)
	if err != nil {
		return nil, err
	}
	l.history, l.trunk = git.NewHistory(l.State.Repo), trunk{repo: l.State.Repo, branch: found.Branch, warn: l.State.Warn}
	if l.Push {
		l.trunk.remote = &change.Remote{Repo: l.State.Repo, Name: found.Remote, Branch: found.Branch, Interactive: l.Interactive}
	}
	if found.Leading.Remote && !l.Push {
		behind := fmt.Errorf("%s is behind %s: bring it up to date, or land with --push", found.Branch, found.Leading.Branch)
		if l.Method != Merge { // others' commits in a branch would be copied as its own
			return nil, behind
		}
		l.State.Warn(behind)
	}
	if len(names) == 0 {
		names = []string{""}
	}
	for _, name := range names {
		r, err := l.request(ctx, name, found.Leading.Tip)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(requests, func(earlier request) bool { return earlier.Branch == r.Branch }) {
			requests = append(requests, r)
		}
	}
	return requests, nil
}

func (l *Lander) request(ctx context.Context, name, trunkTip string) (r request, _ error) {
	p, err := l.Finder.Piece(ctx, l.State.Paths, name)
	switch {
	case err != nil:
		return r, err
	case p.Tip == "":
		return r, errors.New("there is no commit to land")
	case p.Branch == l.trunk.name():
		return r, fmt.Errorf("%s is trunk itself: name the branch to land", p.Branch)
	case p.Remote && l.LocalOnly:
		return r, fmt.Errorf("%s is a fetched branch, which only a person may land", p.Branch)
	}
	worktrees, _ := l.State.Paths.Worktrees()
	for _, w := range worktrees {
		if git.Rebasing(w) && (w.GitDir == p.Worktree.GitDir || slices.Contains(git.Awaited(w), p.Branch)) {
			return r, fmt.Errorf("a rebase is under way in %s: finish it first", w.Root)
		}
	}
	r.Branch, r.Key, r.Worktree, r.Tip = cmp.Or(p.Branch, p.Tip[:12]), p.Key, p.Worktree, p.Tip
	fork, err := l.history.MergeBase(ctx, p.Tip, []string{trunkTip})
	if err != nil || fork == "" {
		return r, cmp.Or(err, fmt.Errorf("%s has no commit in common with trunk", r.Branch))
	}
	uncommitted := make(chan []string, 1)
	go func() { uncommitted <- l.uncommitted(ctx, p.Worktree) }()
	r.uncommitted = sync.OnceValue(func() []string { return <-uncommitted })
	diff, err := l.history.Diff(ctx, fork, p.Tip)
	if err == nil {
		r.Paths, r.empty = diff.Paths(), fork == p.Tip
		r.Landing, err = l.landing(ctx, r.Branch, p.Worktree, r.Paths)
	}
	return r, err
}

func (l *Lander) uncommitted(ctx context.Context, w gitrepo.Worktree) []string {
	if w.Root == "" {
		return nil
	}
	files, err := git.Status(ctx, l.State.Repo.In(w), []string{""})
	if ctx.Err() == nil {
		l.State.Warn(err)
	}
	return slices.Sorted(maps.Keys(files))
}

func (l *Lander) rivals() rivals.Groups { return rivals.Groups{State: l.State, Finder: l.Finder} }
