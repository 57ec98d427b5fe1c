package board

import (
	"cmp"
	"context"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/share"
	"github.com/git-dibs/git-dibs/lease/internal/state"
)

// A Briefing is what a session is told at its start.
type Briefing struct {
	You    string
	Leases []lease.Lease // everyone's that could stop it, and its own
	// Repeated is set if the session has started before under this id, as when
	// its client runs two sets of hooks.
	Repeated bool
	// Alone is set if no other session is at work in this worktree.
	Alone bool
}

// StartSession gives the board's session its name. With continues, the client
// says that it carries on from the one that it has just cleared. In a paused
// worktree the briefing is empty.
func (b *Board) StartSession(ctx context.Context, continues bool) (Briefing, error) {
	if b.state.Paused() {
		return Briefing{}, nil
	}
	b.share.Remote().Refresh(ctx, share.FreshFor)
	repeated := b.opts.Session.ID != "" && !b.state.Memos.File(memo.Told, "briefed", b.opts.Session.ID).First()
	return state.Update(ctx, b.state, func(v *state.View) (Briefing, error) {
		if continues {
			v.Continue(v.Actor)
			v.Actor = v.Identify(b.state.Caller)
		}
		v.MarkSeen(v.Actor, "", v.Now)
		leases := v.Binding(v.Actor, b.settings.AutoClaim == Everywhere, v.Now)
		return Briefing{You: v.Actor.Name, Leases: bySoonestExpiry(leases), Repeated: repeated, Alone: v.Alone(v.Actor)}, nil
	})
}

// EndTurn saves the checkout's uncommitted work, and releases the automatic claims of
// the session, or of its sub-agent.
func (b *Board) EndTurn(ctx context.Context) error {
	return b.end(ctx, false, (*ledger.Ledger).EndTurn)
}

// EndSubagents releases the automatic claims of all the session's sub-agents, for a client
// that does not say which has stopped. One that goes on claims its files again as it edits them.
func (b *Board) EndSubagents(ctx context.Context) error {
	b.state.Warn(b.track(ctx, b.Repo(), func(t *checkout.Tracker) error {
		t.EndSubagents()
		return nil
	}))
	_, err := b.share.Upkeep(ctx, func(v *state.View) { v.EndSubagents(v.Actor, v.Now) })
	return err
}

// EndSession releases what the session claimed without a TTL, and frees its
// name. With continues it keeps both, for the session that follows it.
func (b *Board) EndSession(ctx context.Context, continues bool) error {
	if continues {
		return b.end(ctx, false, (*ledger.Ledger).Clear)
	}
	return b.end(ctx, true, (*ledger.Ledger).EndSession)
}

// end ends a turn or a whole session, and tells other machines of its work.
func (b *Board) end(ctx context.Context, session bool, end func(*ledger.Ledger, ledger.Actor, time.Time)) error {
	b.state.Warn(b.trackers.EndTurn(ctx))
	expectedCall(b.state.Memos, b.opts.Session.ID).Remove()
	own, roots := b.work.Own(), []string(nil)
	_, err := b.share.Upkeep(ctx, func(v *state.View) {
		own.Publish(ctx, v, v.Ending(v.Actor, session))
		roots = v.EditedIn(v.Actor)
		end(v.Ledger, v.Actor, v.Now)
	})
	if b.opts.Session.Sub == "" && b.state.Memos.Turn(b.Repo().Worktree).Remove() {
		roots = append(roots, b.Repo().Root)
	}
	b.state.Warn(b.publish(ctx, roots, session))
	return err
}

// publish tells other machines of all the work in some worktrees.
func (b *Board) publish(ctx context.Context, roots []string, sessionEnded bool) error {
	var failed error
	own := b.work.Own()
	_, err := b.share.Upkeep(ctx, func(v *state.View) {
		failed = own.PublishAll(ctx, b.state, v, roots)
		v.OfferWork(sessionEnded && len(v.Sessions) == 0, v.Now) // since no later turn will ask
	})
	return cmp.Or(err, failed)
}
