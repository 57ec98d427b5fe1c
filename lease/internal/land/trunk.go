package land

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/git/change"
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
func (t trunk) moveHere(ctx context.Context, from, to string) (err error) {
	for try := range 5 {
		time.Sleep(time.Duration(try) * 50 * time.Millisecond)
		checkout, findErr := t.checkout(ctx)
		tip, tipErr := t.repo.Resolve(ctx, t.ref())
		switch {
		case findErr != nil || tipErr != nil:
			return cmp.Or(findErr, tipErr)
		case tip != from:
			return fmt.Errorf("%s has moved", t.branch)
		case checkout == nil:
			return change.MoveRef(ctx, t.repo, t.ref(), from, to)
		}
		if err = change.FastForward(ctx, checkout, to); err == nil {
			break
		}
	}
	return err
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
	dirty, err := git.Status(ctx, checkout, diff.Paths())
	refusal := &lease.Refusal{Cause: lease.FaultOverwrite, With: []string{checkout.Root}}
	for path, letter := range diff.All() {
		_, changed := dirty[path]
		// A file in the place of a new one counts even if git ignores it.
		if info, err := os.Lstat(filepath.Join(checkout.Root, path)); changed || letter == 'A' && err == nil && !info.IsDir() {
			refusal.Paths = append(refusal.Paths, path)
		}
	}
	if refusal.Paths == nil {
		return nil, err
	}
	return refusal, err
}
