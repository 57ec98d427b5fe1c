package guard

import (
	"context"
	"errors"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state"
)

// track runs job for each edit, with the tracker of its checkout.
func (g *Guard) track(ctx context.Context, edits []checkout.Edit, job func(checkout.Edit, *checkout.Tracker) error) error {
	if len(edits) == 0 {
		return nil
	}
	v, err := g.State.Read(ctx)
	if err != nil {
		return err
	}
	for _, e := range edits {
		err = errors.Join(err, g.Trackers.Track(ctx, v, e.Repo, func(t *checkout.Tracker) error { return job(e, t) }))
	}
	return err
}

// Wrote takes note of the files that the caller's tool has written by name, and saves them.
func (g *Guard) Wrote(ctx context.Context, writes []checkout.Write) error {
	edits, err := checkout.GroupByWorktree(ctx, g.State, writes)
	return errors.Join(err, g.track(ctx, edits, func(e checkout.Edit, t *checkout.Tracker) error {
		files, ignored := e.Ignoring(ctx)
		return t.Wrote(ctx, files, ignored)
	}))
}

// Ran takes note of what the caller's command has done. If it has written a file that
// another agent holds, which no guard could foresee, both are told.
func (g *Guard) Ran(ctx context.Context, cmd checkout.Command) error {
	v, err := g.State.Read(ctx)
	if err != nil {
		return err
	}
	var wrote []string
	err = g.Trackers.Track(ctx, v, g.State.Repo, func(t *checkout.Tracker) (err error) {
		wrote, err = t.EndCommand(ctx, cmd)
		return err
	})
	if wrote = slices.DeleteFunc(wrote, g.Work.Exempt); len(wrote) == 0 || g.Off {
		return err
	}
	patterns := ledger.Literals(wrote)
	if v, err = g.Work.WithHolds(g.State, patterns).Read(ctx); err != nil {
		return err
	}
	for _, c := range v.EditConflicts(v.Actor, patterns, v.Now) {
		if g.State.Memos.File(memo.Told, "wrote", v.Actor.Listener(), c.Holder.ID, c.Pattern).First() {
			checkout.Tell(g.State, v.Actor, lease.Incident{Kind: lease.WroteHeld, Agent: c.Holder.Agent, Paths: []string{c.Example}})
			if holder := holderOf(v, c.Holder); holder.Session != v.Actor.Session {
				checkout.Tell(g.State, holder, lease.Incident{Kind: lease.HeldWritten, Agent: v.Actor.Name, Paths: []string{c.Example}, Subject: g.State.Repo.Root})
			}
		}
	}
	return nil
}

// holderOf returns the session that goes by a lease's name, or else just that name.
func holderOf(v *state.View, l lease.Lease) ledger.Actor {
	holder := ledger.Actor{Name: l.Agent}
	if i := slices.IndexFunc(v.Sessions, func(s *ledger.Session) bool { return s.Name == l.Agent }); i >= 0 {
		holder.Session = v.Sessions[i].IDs[0]
	}
	return holder
}
