// Package guard decides whether an edit, a commit or another git command may go ahead,
// and makes the automatic claim at a first edit.
package guard

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/maker"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/share"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Guard judges one caller's changes by the settings.
type Guard struct {
	State    *state.Store
	Share    *share.Link
	Work     *work.Finder
	Trackers *checkout.Trackers

	Off          bool // it lets everything through, and says nothing
	Blocks       bool // and does not just warn
	AutoClaim    bool
	Everywhere   bool // an automatic claim is as strong as an explicit one
	DenyUnmerged bool // others' unmerged changes stop a first edit
	Overlaps     bool // advice tells of others' unmerged changes, whether they conflict or not
}

// A Verdict is described by board.Verdict.
type Verdict struct {
	Blocked   bool
	Conflicts []lease.Conflict
	Unmerged  []lease.Unmerged
	You       string
	Advised   bool
	Incidents []lease.Incident
}

func (v Verdict) clear() bool {
	return len(v.Conflicts) == 0 && len(v.Unmerged) == 0 && len(v.Incidents) == 0
}

// conclude blocks the work if anything is in its way, or else warns of each thing once.
func (g *Guard) conclude(a ledger.Actor, v Verdict) Verdict {
	v.You = a.Name
	if v.Blocked = !v.clear() && g.Blocks; !v.Blocked {
		v.Conflicts = slices.DeleteFunc(v.Conflicts, func(c lease.Conflict) bool {
			return !g.State.Memos.File(memo.Told, "held", a.Listener(), c.Holder.ID, c.Pattern).First()
		})
		v.Unmerged = work.Untold(g.State, a, v.Unmerged)
	}
	return v
}

// journal records a denial, which stands even if that fails.
func (g *Guard) journal(ctx context.Context, verdict Verdict) {
	if verdict.Blocked {
		g.State.Warn(g.State.Change(ctx, func(v *state.View) error {
			if len(verdict.Conflicts)+len(verdict.Unmerged) > 0 {
				v.DenyFor(v.Actor, lease.UncommittedChanges, verdict.Conflicts, verdict.Unmerged, "", v.Now)
			} else {
				v.DenyIncident(v.Actor, verdict.Incidents[0], v.Now)
			}
			return nil
		}))
	}
}

// read returns the edits among writes, and the ledger unless there is nothing to judge.
func (g *Guard) read(ctx context.Context, writes []checkout.Write) ([]checkout.Edit, *state.View, error) {
	edits, err := checkout.GroupByWorktree(ctx, g.State, writes)
	if err != nil || len(edits) == 0 || g.Off {
		return nil, nil, err
	}
	v, err := g.State.Read(ctx)
	return edits, v, err
}

// judge has find say what is wrong with a git command in a checkout.
func (g *Guard) judge(ctx context.Context, repo *gitrepo.Repo, find func(maker.Register) ([]lease.Incident, error)) (Verdict, error) {
	if g.Off || repo.Root == "" || memo.Paused(repo.Worktree, g.State.Now()) {
		return Verdict{}, nil
	}
	v, err := g.State.Read(ctx)
	if err != nil {
		return Verdict{}, err
	}
	incidents, err := find(maker.Register{State: g.State, View: v, Repo: repo})
	verdict := g.conclude(v.Actor, Verdict{Incidents: incidents})
	g.journal(ctx, verdict)
	return verdict, err
}
