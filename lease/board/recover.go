package board

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/recovery"
	"github.com/git-dibs/git-dibs/lease/internal/saved"
)

func (b *Board) saved() saved.Store { return saved.In(b.state.Memos, b.state.Now) }

// SaveWork saves all uncommitted work in the checkout around dir, before a command
// that may discard some of it.
func (b *Board) SaveWork(ctx context.Context, dir string) error {
	repo, err := b.checkoutAt(dir)
	if err != nil || b.settings.Save == Off {
		return err
	}
	return b.track(ctx, repo, func(t *checkout.Tracker) error { return t.SaveAll(ctx) })
}

// Copies returns what is saved of all the repository's worktrees, newest first.
func (b *Board) Copies() []lease.Copy {
	all := []lease.Copy{}
	for c := range b.saved().All() {
		all = append(all, c.View())
	}
	return all
}

// A RecoverRequest asks for saved files back.
type RecoverRequest struct {
	// Paths are files and folders, relative to the board's folder; ":/" starts at the root.
	Paths []string
	// From is the id of a copy, or the start of it. Without Paths, all of its files are meant.
	From string
	// Merge adds what was uncommitted in the saved versions to the files as they are now,
	// and so keeps what has changed since.
	Merge bool
	// DryRun changes nothing, and shows what would change.
	DryRun bool
}

// A Recovered file is one that has been put back, or would be.
type Recovered struct {
	Path    string     `json:"path"`
	From    lease.Copy `json:"from"`              // without its other files
	Deleted bool       `json:"deleted,omitempty"` // the saved version is the file's absence
	Diff    string     `json:"diff,omitempty"`    // for a dry run
	// Conflicts says that a merge has left both versions of some lines, between conflict markers.
	Conflicts bool `json:"conflicts,omitempty"`
	// Left says why the file was not put back after all, though its saved version differs.
	Left string `json:"left,omitempty"`
}

// Recover puts back, for each path, the newest version saved from this worktree that differs
// from the file now. Of a folder it puts back only the files that were lost. It saves the present version first, so asking again undoes it.
func (b *Board) Recover(ctx context.Context, req RecoverRequest) ([]Recovered, error) {
	plan, err := b.planRecovery(ctx, req)
	if err != nil {
		return nil, err
	}
	all := []Recovered{}
	for _, s := range plan {
		r := Recovered{Path: string(s.Saved.Path), From: s.From.View(), Deleted: s.Saved.Deleted(), Conflicts: s.Conflicts, Left: s.Left}
		if req.DryRun && s.Left == "" {
			r.Diff = s.Diff()
		}
		all = append(all, r)
	}
	if req.DryRun {
		return all, nil
	}
	here := b.state.Caller.Place
	undo := saved.Copy{Agent: here.Checkout, Checkout: here.Checkout, Worktree: here.Worktree, Cause: saved.BeforeRecover}
	_, undo.Head, _ = b.Repo().Head(ctx)
	if v, err := b.state.Read(ctx); err == nil { // damaged leases must not keep anyone from their work
		undo.Agent = v.Actor.Name
	}
	return all, b.saved().Restore(plan.Changes(), b.saved().Begin(undo))
}

func (b *Board) planRecovery(ctx context.Context, req RecoverRequest) (recovery.Plan, error) {
	names, err := b.savedNames(req.Paths)
	if err != nil {
		return nil, err
	}
	var changes []saved.Change
	if here := b.state.Caller.Place; req.From == "" {
		changes, err = b.saved().Newest(here.Checkout, here.Worktree, names)
	} else {
		changes, err = b.saved().From(req.From, here.Worktree, names)
	}
	plan := recovery.NewPlan(changes)
	if err == nil && req.From == "" {
		err = plan.OnlyLost(ctx, b.Repo())
	}
	if err != nil || !req.Merge {
		return plan, err
	}
	return plan.Merged(ctx, b.Repo())
}

// Forget deletes all saved copies of files or folders, from whichever worktree, and returns
// the files that had any.
func (b *Board) Forget(paths ...string) ([]string, error) {
	names, err := b.savedNames(paths)
	if err != nil {
		return nil, err
	}
	forgotten, err := b.saved().Forget(names)
	return orEmpty(forgotten), err
}

// savedNames returns paths from the root.
func (b *Board) savedNames(paths []string) (names []string, _ error) {
	if b.Repo().Root == "" {
		return nil, errors.New("files are recovered into a worktree, so run this in one")
	}
	for _, path := range paths {
		if rest, ok := strings.CutPrefix(path, ":/"); ok {
			path = filepath.Join(b.Repo().Root, rest)
		}
		f, inside, err := b.state.Paths.File(path, true)
		if !inside || path == "" {
			return nil, cmp.Or(err, fmt.Errorf("%q is not a path in the repository's worktrees", path))
		}
		names = append(names, f.Path)
	}
	return names, nil
}
