package board

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
)

// A Briefing is what a session is told at its start.
type Briefing struct {
	You    string
	Leases []lease.Lease // everyone's that could stop it, and its own
	// Repeated is set if the session has started before under this id, as when
	// its client runs two sets of hooks.
	Repeated bool
}

// StartSession gives the board's session its name. With continues, the client
// says that it carries on from the one that it has just cleared. In a paused
// worktree the briefing is empty.
func (b *Board) StartSession(ctx context.Context, continues bool) (Briefing, error) {
	if b.paused(b.repo.Worktree) {
		return Briefing{}, nil
	}
	b.refresh(ctx, freshFor)
	repeated := b.opts.Session.ID != "" && !b.memory.first("briefed", b.opts.Session.ID)
	return update(ctx, b, func(v *view) (Briefing, error) {
		if continues {
			v.Continue(v.actor)
			v.actor = v.Identify(b.caller)
		}
		v.Attend(v.actor, "", v.now)
		leases := slices.DeleteFunc(v.Leases(v.now), func(l lease.Lease) bool {
			return l.Automatic && l.Worktree != b.repo.Root && b.settings.AutoClaim != Everywhere
		})
		return Briefing{You: v.actor.Name, Leases: bySoonestExpiry(leases), Repeated: repeated}, nil
	})
}

// EndTurn releases the automatic claims of the session, or of its sub-agent.
func (b *Board) EndTurn(ctx context.Context) error {
	work := b.pendingAtEnd(ctx, false)
	return b.upkeep(ctx, func(v *view) {
		b.publish(v, work)
		v.EndTurn(v.actor, v.now)
	})
}

// EndSession releases what the session claimed without a TTL, and frees its
// name. With continues it keeps both, for the session that follows it.
func (b *Board) EndSession(ctx context.Context, continues bool) error {
	work := b.pendingAtEnd(ctx, !continues)
	return b.upkeep(ctx, func(v *view) {
		b.publish(v, work)
		if continues {
			v.Clear(v.actor, v.now)
		} else {
			v.EndSession(v.actor, v.now)
		}
	})
}

// keepAlive renews what is due, and returns the ledger.
func (b *Board) keepAlive(ctx context.Context) (current *view, _ error) {
	err := b.upkeep(ctx, func(v *view) {
		v.KeepAlive(v.actor, v.now)
		current = v
	})
	if err == nil {
		b.memory.touch(seen, current.actor.Name, current.now)
	}
	return current, err
}

// upkeep makes a change that is seldom needed, and that no one waits to see pushed.
func (b *Board) upkeep(ctx context.Context, decide func(*view)) error {
	unpushed, wrote, err := try(ctx, b, func(v *view) (bool, error) {
		decide(v)
		return v.Changed() && v.Unpushed(), nil
	})
	if wrote && unpushed {
		b.pushLater(ctx)
	}
	return err
}
