package land

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/git/change"
	"github.com/git-dibs/git-dibs/lease/prose"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A trunk is the branch that a lander moves.
type trunk struct {
	repo   *gitrepo.Repo
	branch string
	remote *change.Remote // nil unless it is the remote's that counts
	warn   func(error)
}

func (t trunk) ref() string { return "refs/heads/" + t.branch }

func (t trunk) name() string {
	if t.remote != nil {
		return t.remote.Name + "/" + t.branch
	}
	return t.branch
}

func (t trunk) tip(ctx context.Context) (string, error) {
	if t.remote != nil {
		return t.remote.Fetch(ctx)
	}
	tip, err := t.repo.Resolve(ctx, t.ref())
	if err == nil && tip == "" {
		err = fmt.Errorf("this clone has no branch %s: make it, or land on the remote's with --push", t.branch)
	}
	return tip, err
}

// move moves trunk if it is still at from. After a push, the local branch follows if it can.
func (t trunk) move(ctx context.Context, from, to string) error {
	if t.remote == nil {
		return t.moveHere(ctx, from, to)
	}
	if err := t.remote.Push(ctx, to); err != nil {
		return err
	}
	local, err := t.repo.Resolve(ctx, t.ref())
	if err == nil && local != "" && local != to {
		var base string
		if base, err = git.NewHistory(t.repo).MergeBase(ctx, local, []string{to}); base == local {
			err = t.moveHere(ctx, local, to)
		} else if err == nil {
			err = errors.New("it has commits of its own")
		}
	}
	if err != nil {
		t.warn(fmt.Errorf("%s has not followed %s: %w", t.branch, t.name(), err))
	}
	return nil
}

// moveHere tries a few times, since an editor's git status may have the index locked.
func (t trunk) moveHere(ctx context.Context, from, to string) error {
	for try := 1; ; try++ {
		checkout, err := t.checkout(ctx)
		if err != nil {
			return err
		}
		move, err := change.BeginMove(ctx, cmp.Or(checkout, t.repo), t.ref(), from, to)
		if err != nil {
			return err
		}
		if checkout == nil {
			return move.Commit()
		}
		if err = t.canFollow(ctx, checkout, from, to); err == nil {
			err = move.CommitWithFiles(ctx)
		}
		if _ = move.Close(); err == nil || try == 5 {
			return err
		}
		time.Sleep(time.Duration(try) * 50 * time.Millisecond)
	}
}

// canFollow makes the checks of 'git merge --no-overwrite-ignore' that a move leaves to its caller.
func (t trunk) canFollow(ctx context.Context, checkout *gitrepo.Repo, from, to string) error {
	if branch, _, _ := checkout.Head(ctx); branch != t.branch {
		return fmt.Errorf("%s has just left %s", checkout.Root, t.branch)
	}
	if git.Stopped(checkout.Worktree) {
		return fmt.Errorf("a merge or the like is under way in %s: finish that first", checkout.Root)
	}
	diff, err := git.NewHistory(t.repo).Diff(ctx, from, to)
	if err != nil {
		return err
	}
	files, err := inTheWay(ctx, checkout, diff)
	if len(files) > 0 {
		return fmt.Errorf("%s in %s would be overwritten", prose.List(files), checkout.Root)
	}
	return err
}

// hasLeft reports whether trunk has left a commit, once any move that is under way has
// ended. The move of a lander that was killed goes on without it.
func (t trunk) hasLeft(ctx context.Context, commit string) bool {
	if t.remote == nil {
		if move, err := change.BeginMove(ctx, t.repo, t.ref(), commit, commit); err == nil {
			_ = move.Close()
		}
	}
	tip, err := t.tip(ctx)
	return err == nil && tip != commit
}

// checkout returns the worktree that has trunk checked out, or nil.
func (t trunk) checkout(ctx context.Context) (*gitrepo.Repo, error) {
	all, err := t.repo.Worktrees()
	for _, w := range all {
		if git.Rebases(w, t.ref()) {
			return nil, fmt.Errorf("%s is being rebased in %s: finish that first", t.branch, w.Root)
		}
		if branch, _, _ := t.repo.In(w).Head(ctx); branch == t.branch {
			return t.repo.In(w), nil
		}
	}
	return nil, err
}

// overwritten refuses a change to files that have uncommitted work in trunk's checkout.
func (t trunk) overwritten(ctx context.Context, diff git.Diff) (*lease.Refusal, error) {
	checkout, err := t.checkout(ctx)
	if checkout == nil {
		return nil, err
	}
	dirty, statusErr := git.Status(ctx, checkout, diff.Paths())
	paths, err := inTheWay(ctx, checkout, diff)
	for name := range diff.All() {
		if _, changed := dirty[name]; changed {
			paths = append(paths, name)
		}
	}
	if err = cmp.Or(statusErr, err); err != nil || paths == nil {
		return nil, err
	}
	slices.Sort(paths)
	return &lease.Refusal{Cause: lease.FaultOverwrite, With: []string{checkout.Root}, Evidence: lease.Evidence{Paths: slices.Compact(paths)}}, nil
}

// inTheWay returns the untracked files, ignored or not, that are where a change puts a
// new file or its folder.
func inTheWay(ctx context.Context, checkout *gitrepo.Repo, diff git.Diff) ([]string, error) {
	var taken []string
	for added, letter := range diff.All() {
		for name := added; letter == 'A' && name != "."; name = path.Dir(name) {
			if info, err := os.Lstat(filepath.Join(checkout.Root, name)); err == nil && (name == added || !info.IsDir()) {
				taken = append(taken, name)
			}
		}
	}
	return change.Untracked(ctx, checkout, taken)
}
