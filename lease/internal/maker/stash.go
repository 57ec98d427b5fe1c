package maker

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// StashTop returns the commit of the stash's newest entry, or "".
func (r Register) StashTop(ctx context.Context) string {
	id, _ := r.Repo.Resolve(ctx, "refs/stash")
	return id
}

// NoteStashes takes the entries above the one that was the top for the caller's, unless they
// were made on another worktree's branch. If that one has gone, only a caller who is sure to
// have stashed gets an entry.
func (r Register) NoteStashes(ctx context.Context, top string, sure bool) {
	if now := r.StashTop(ctx); now == "" || now == top {
		return
	}
	entries := git.StashEntries(ctx, r.Repo)
	added := slices.IndexFunc(entries, func(s git.Stash) bool { return s.Commit == top })
	switch {
	case top == "":
		added = len(entries)
	case added < 0 && sure:
		added = min(1, len(entries))
	case added < 0:
		return
	}
	for _, s := range entries[:added] {
		if _, known := r.makerOf(s.Commit); !known && r.worktreeOn(ctx, s.Branch).Root == "" {
			r.Note(s.Commit)
		}
	}
}

// worktreeOn returns the other worktree that has a branch checked out, if any.
func (r Register) worktreeOn(ctx context.Context, branch string) gitrepo.Worktree {
	all, _ := r.State.Paths.Worktrees()
	for _, w := range all {
		if on, _, _ := r.Repo.In(w).Head(ctx); on == branch && w.GitDir != r.Repo.GitDir {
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
// whoever is at work on its branch, whom otherIn names.
func (r Register) Stash(ctx context.Context, otherIn func(*state.View, gitrepo.Worktree) string) (entries []StashEntry) {
	if r.StashTop(ctx) == "" {
		return nil
	}
	all, _ := r.State.Paths.Worktrees()
	branch, _, _ := r.Repo.Head(ctx)
	for _, s := range git.StashEntries(ctx, r.Repo) {
		var e StashEntry
		m, known := r.makerOf(s.Commit)
		name, live := r.View.SessionName(m.session)
		switch {
		case !known:
			e.Caller, e.Other = s.Branch == branch, otherIn(r.View, r.worktreeOn(ctx, s.Branch))
		case m.session == r.View.Actor.Session || live && name == r.View.Actor.Name:
			e.Caller = true
		case live:
			e.Other = name
		case m.checkout != r.checkout() && slices.ContainsFunc(all, func(w gitrepo.Worktree) bool { return r.State.Paths.Name(w) == m.checkout }):
			e.Other = m.name
		}
		entries = append(entries, e)
	}
	return entries
}
