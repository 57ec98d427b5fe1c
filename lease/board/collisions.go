package board

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/collide"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/verify"
)

// A CollisionRequest says what an agent's tool does, and who is there to hear of collisions.
type CollisionRequest struct {
	WillWrite []Write // before a tool
	Wrote     []Write // after it
	// MayWrite says that the tool can change other files too, as a shell can.
	MayWrite bool
	// Scan looks at the whole worktree, if any tool may have written to it since the last time.
	Scan bool
	Tell Audience
}

// An Audience is who hears an answer. Each hears of a collision once.
type Audience int

// The audiences.
const (
	Nobody    Audience = iota
	TheAgent           // the board's session, or else its agent
	ThePerson          // who watches that session
)

// Collisions merges the agent's work with all other live work, as far as either has
// changed since the last call, and returns the collisions that are news to the audience.
// If nothing has changed that another piece of work has changed too, it runs no process.
func (b *Board) Collisions(ctx context.Context, req CollisionRequest) (all []lease.Collision, _ error) {
	if req.MayWrite {
		b.state.Memos.Turn(b.Repo().Worktree).Touch(b.state.Now())
	}
	if b.settings.Notices == Off {
		return nil, nil
	}
	edits, err := b.edits(ctx, slices.Concat(req.WillWrite, req.Wrote))
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(edits, func(e checkout.Edit) bool { return e.Repo == b.Repo() }) && b.Repo().Root != "" && !b.state.Paused() {
		edits = append(edits, checkout.Edit{Repo: b.Repo(), Place: b.state.Caller.Place})
	}
	for _, e := range edits {
		if e.Repo.Jujutsu() {
			continue
		}
		w := &collide.Watcher{Finder: b.work.In(e.Repo), Branch: e.Place.Branch}
		if req.MayWrite || len(e.Files) > 0 {
			w.MayWrite()
		}
		var written []string
		if len(req.Wrote) > 0 {
			written, _ = e.Ignoring(ctx)
		}
		if err := w.Update(ctx, written, req.Scan); err != nil {
			return all, err
		}
		look := collide.Look{Scan: req.Scan && b.state.Memos.Turn(e.Repo.Worktree).Exists(), Synced: b.share.Remote().SyncedAt()}
		b.state.Warn(w.UpdateLikely(ctx, b.state, look))
		if len(req.WillWrite) > 0 {
			w.WillWrite(e.Paths())
		}
		told, err := b.tell(ctx, w, req.Tell)
		if all = append(all, told...); err != nil {
			return all, err
		}
	}
	return all, nil
}

func (b *Board) tell(ctx context.Context, w *collide.Watcher, to Audience) ([]lease.Collision, error) {
	if to == Nobody {
		return nil, nil
	}
	failed := verify.NoticesIn(b.state, w.Finder)
	if !w.Any() && !failed.Any() {
		return nil, nil
	}
	v, err := b.state.Read(ctx)
	if err != nil {
		return nil, err
	}
	listener := ledger.Listener{Actor: v.Actor, Person: to == ThePerson}
	untold := append(w.Untold(listener), failed.Untold(ctx, listener)...)
	for i, c := range untold {
		if c.Trunk {
			untold[i].Update = b.settings.update(c.Branch)
		}
		if w := b.state.Paths.WorktreeAt(c.Worktree); w.Root != "" {
			untold[i].Agent = b.state.AgentIn(v, w)
		}
	}
	return untold, nil
}
