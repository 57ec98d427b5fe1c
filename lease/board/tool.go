package board

import (
	"context"
	"errors"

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
	// Discards is set if it is known that it may take uncommitted changes away.
	Discards bool
	// Branch is the one that it switches to, if that is known.
	Branch string
	// Dirs are the absolute paths of the folders that it runs in. The work in their
	// checkouts is saved when the turn ends.
	Dirs []string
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
	return b.trackers.Track(ctx, v, b.Repo(), func(t *checkout.Tracker) error {
		t.BeginTurn(ctx)
		return nil
	})
}

// BeginTool notes that the session is about to run a tool which the guards have let
// through. cmd is nil for a tool that writes no files, or only those that it names.
func (b *Board) BeginTool(ctx context.Context, cmd *Command) error {
	return b.track(ctx, b.Repo(), func(t *checkout.Tracker) error {
		t.Attend(ctx, true)
		if cmd != nil {
			t.BeginCommand(ctx, checkout.Command(*cmd))
		}
		return nil
	})
}

// EndTool notes what a tool has written, and saves it. For a command in a checkout
// that has other sessions, that takes one git status. Otherwise it runs no process.
func (b *Board) EndTool(ctx context.Context, cmd *Command, writes ...Write) error {
	expectedCall(b.state.Memos, b.opts.Session.ID).Remove()
	edits, err := b.edits(ctx, writes)
	err = errors.Join(err, b.trackers.Wrote(ctx, edits))
	if cmd == nil {
		return err
	}
	var changed []string
	ended := b.track(ctx, b.Repo(), func(t *checkout.Tracker) (err error) {
		changed, err = t.EndCommand(ctx, checkout.Command(*cmd))
		return err
	})
	return errors.Join(err, ended, b.guard.TellOfHeld(ctx, changed))
}

// Incidents returns what others have done to the agent's work, and it to theirs, since it
// last asked. The caller must show them all. Given some kinds, it leaves the others for later.
func (b *Board) Incidents(ctx context.Context, only ...lease.IncidentKind) ([]lease.Incident, error) {
	return b.trackers.TakeIncidents(ctx, only)
}

func (b *Board) track(ctx context.Context, repo *gitrepo.Repo, job func(*checkout.Tracker) error) error {
	v, err := b.trackers.Sessions.Read(ctx, b.state)
	if err != nil {
		return err
	}
	return b.trackers.Track(ctx, v, repo, job)
}
