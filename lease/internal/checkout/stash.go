package checkout

import (
	"context"
	"maps"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

func (t *Tracker) stashTop(ctx context.Context) string {
	id, _ := t.repo.Resolve(ctx, "refs/stash")
	return id
}

// noteStashes takes the entries that were added during a call for the caller's. All
// worktrees share one stash, so that is only so for those that were made on its commit or branch.
func (t *Tracker) noteStashes(ctx context.Context, c *call) {
	if top := t.stashTop(ctx); top == "" || top == c.Stash {
		return
	}
	entries := git.StashEntries(ctx, t.repo)
	added := slices.IndexFunc(entries, func(s git.Stash) bool { return s.Commit == c.Stash })
	switch {
	case c.Stash == "":
		added = len(entries)
	case added < 0 && c.Command.Stashes:
		added = min(1, len(entries))
	case added < 0:
		return
	}
	if !c.Command.Stashes && len(t.beside(c)) > 0 {
		return
	}
	for _, s := range entries[:added] {
		if _, known := t.maker(s.Commit); !known && t.worktreeOn(ctx, s.Branch).Root == "" {
			t.noteMade(s.Commit)
		}
	}
}

// worktreeOn returns the other worktree that has a branch checked out, if any.
func (t *Tracker) worktreeOn(ctx context.Context, branch string) gitrepo.Worktree {
	all, _ := t.State.Paths.Worktrees()
	for _, w := range all {
		if on, _, _ := t.repo.In(w).Head(ctx); on == branch && w.GitDir != t.repo.GitDir {
			return w
		}
	}
	return gitrepo.Worktree{}
}

// A StashEntry is whose one entry of the stash is.
type StashEntry struct {
	Caller bool
	Other  string // the name of another agent who may want it back
}

// Stash returns the stash's entries, newest first. One that a session has left behind is
// for the next in the same checkout. One that no session is known to have made belongs to
// whoever is at work on its branch.
func (t *Tracker) Stash(ctx context.Context) (entries []StashEntry) {
	if t.stashTop(ctx) == "" {
		return nil
	}
	all, _ := t.State.Paths.Worktrees()
	branch, _ := t.head(ctx)
	for _, s := range git.StashEntries(ctx, t.repo) {
		var e StashEntry
		m, known := t.maker(s.Commit)
		name, live := t.view.SessionName(m.session)
		switch {
		case !known:
			e.Caller, e.Other = s.Branch == branch, t.sessionIn(t.worktreeOn(ctx, s.Branch))
		case m.session == t.me.session() || live && name == t.view.Actor.Name:
			e.Caller = true
		case live:
			e.Other = name
		case m.checkout != t.name && slices.ContainsFunc(all, func(w gitrepo.Worktree) bool { return t.State.Paths.Name(w) == m.checkout }):
			e.Other = m.name
		}
		entries = append(entries, e)
	}
	return entries
}

// sessionIn returns the name of another live session that has been in a worktree, or "".
func (t *Tracker) sessionIn(w gitrepo.Worktree) string {
	if w.Root == "" {
		return ""
	}
	for _, a := range slices.Sorted(maps.Keys(decodeActivity(activityIn(memo.At(w.GitDir)).Bytes()).Present)) {
		if name, ok := t.other(a); ok {
			return name
		}
	}
	return ""
}
