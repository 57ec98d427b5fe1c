package guard

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/paths"
	"github.com/git-dibs/git-dibs/lease/internal/state"
)

// Discard judges a command that takes the uncommitted changes to files, as s says. It is
// stopped by a file that another agent holds there, by another live session's changes,
// and by a lesson that is not the caller's.
func (g *Guard) Discard(ctx context.Context, s checkout.Selection, files []string) (verdict Verdict, err error) {
	writes := make([]checkout.Write, len(files))
	for i, file := range files {
		writes[i] = checkout.Write{Path: file, Entry: true}
	}
	edits, v, err := g.read(ctx, writes)
	if v == nil {
		return Verdict{}, err
	}
	for _, e := range edits {
		verdict.Conflicts = append(verdict.Conflicts, v.DiscardConflicts(v.Actor.In(e.Place), e.Patterns(), v.Now)...)
		err = errors.Join(err, g.Trackers.Track(ctx, v, e.Repo, func(t *checkout.Tracker) error {
			t.ResolveDoubts()
			for _, f := range e.Files {
				g.discardFile(ctx, v, t, s, e, f, &verdict)
			}
			return nil
		}))
	}
	verdict = g.conclude(v.Actor, verdict)
	g.journal(ctx, verdict)
	return verdict, err
}

// discardFile adds to a verdict whose changes to one file would be taken.
func (g *Guard) discardFile(ctx context.Context, v *state.View, t *checkout.Tracker, s checkout.Selection, e checkout.Edit, f paths.File, verdict *Verdict) {
	if g.Work.Exempt(f.Path) {
		return
	}
	t.Refresh(ctx, f.Path)
	held := func(c lease.Conflict) bool { return c.Pattern == f.Pattern.String() }
	switch w := t.Writers(ctx, f.Path, s.Unstaged && !s.Staged && !s.Keeps); {
	case s.Keeps && w.Caller: // a commit of what both wrote loses nothing
		verdict.Conflicts = slices.DeleteFunc(verdict.Conflicts, func(c lease.Conflict) bool { return held(c) && c.Holder.Automatic })
	case slices.ContainsFunc(verdict.Conflicts, held):
	case s.Keeps && !w.Proven && v.Covering(v.Actor.In(e.Place), f.Pattern) != "": // a person may have written it for its holder
	case len(w.Others) > 0:
		for _, name := range w.Others {
			verdict.Unmerged = append(verdict.Unmerged, lease.Unmerged{
				Path: f.Path, Agent: name, Worktree: f.Worktree.Root, Branch: e.Place.Branch, State: lease.Uncommitted,
			})
		}
	case !s.Keeps && (w.Ended || !w.Caller) && isLesson(f) && v.Actor.Session != "":
		verdict.Incidents = append(verdict.Incidents, lease.Incident{Kind: lease.ErasesLesson, Paths: []string{f.Path}, Subject: f.Worktree.Root})
	}
}

// isLesson reports whether f is a lesson, and is there to be lost.
func isLesson(f paths.File) bool {
	if !strings.HasPrefix(f.Path, ".dibs/lessons/") || !strings.HasSuffix(f.Path, ".md") {
		return false
	}
	_, err := os.Lstat(filepath.Join(f.Worktree.Root, f.Path))
	return err == nil
}
