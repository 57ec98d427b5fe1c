package board

import (
	"context"
	"errors"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/fleet"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Command is a tool, such as a shell, that may write files which it does not name.
type Command struct {
	// ID is the same before and after the command. It is "" if there was no hook before.
	ID string
	// OnlyUndoes is set if it is known to leave no new content in any file.
	OnlyUndoes bool
	// Background is set if it may go on after the tool has returned.
	Background bool
	// These are set if it is known to make a commit, switch branches, or add to the stash.
	Commits, Switches, Stashes bool
}

// BeginTurn notes that the board's session has been given a prompt. The first line of
// its first one is kept on this machine, as its task.
func (b *Board) BeginTurn(ctx context.Context, prompt string) error {
	v, err := b.state.Read(ctx)
	if err != nil {
		return err
	}
	if b.settings.Tasks == On && !b.state.Paused() {
		fleet.RecordTask(b.state.Memos, v, b.opts.Session.ID, prompt)
	}
	return b.guard.Trackers.Track(ctx, v, b.Repo(), func(t *checkout.Tracker) error {
		t.BeginTurn(ctx)
		return nil
	})
}

// BeginTool notes that the session is about to run a tool which the guards have let
// through. cmd is nil for a tool that writes no files, or only those that it names.
func (b *Board) BeginTool(ctx context.Context, cmd *Command) error {
	return b.track(ctx, b.Repo(), func(t *checkout.Tracker) error {
		if t.Attend(ctx, true); cmd != nil {
			t.BeginCommand(ctx, checkout.Command(*cmd))
		}
		return nil
	})
}

// EndTool notes what a tool has written, and saves it. For a command in a checkout
// that has other sessions, that takes one git status. Otherwise it runs no process.
func (b *Board) EndTool(ctx context.Context, cmd *Command, writes ...Write) error {
	err := b.guard.Wrote(ctx, checkoutWrites(writes))
	if cmd != nil {
		err = errors.Join(err, b.guard.Ran(ctx, checkout.Command(*cmd)))
	}
	return err
}

// Incidents returns what others have done to the agent's work, and it to theirs, since it
// last asked. The caller must show them all. Given some kinds, it leaves the others for later.
func (b *Board) Incidents(ctx context.Context, only ...lease.IncidentKind) (all []lease.Incident, _ error) {
	v, err := b.state.Read(ctx)
	if err != nil || b.state.Paused() {
		return nil, err
	}
	err = b.guard.Trackers.Track(ctx, v, b.Repo(), func(t *checkout.Tracker) error {
		t.Attend(ctx, false)
		t.CatchUp(ctx)
		if i, changed := t.BranchChange(ctx); changed {
			checkout.Tell(b.state, v.Actor, i)
		}
		return nil
	})
	for _, i := range checkout.Incidents(b.state, v.Actor) {
		if len(only) == 0 || slices.Contains(only, i.Kind) {
			all = append(all, i)
		} else {
			checkout.Tell(b.state, v.Actor, i)
		}
	}
	return all, err
}

func (b *Board) track(ctx context.Context, repo *gitrepo.Repo, job func(*checkout.Tracker) error) error {
	v, err := b.state.Read(ctx)
	if err != nil {
		return err
	}
	return b.guard.Trackers.Track(ctx, v, repo, job)
}
