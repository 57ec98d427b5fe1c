package checkout

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/lines"
	"github.com/git-dibs/git-dibs/lease/internal/saved"
)

// lookups are answers that the losses of many files may need. Each is found on first use.
type lookups struct {
	visited map[string][]string     // by commit, those that HEAD has been at since
	staged  map[string]string       // the index's ids of the watched files
	moved   map[string][]saved.Path // the changed files, by what a rename keeps of their stamps
}

// isBystander reports whether an author is a session that cannot have made c by itself.
func (c change) isBystander(a string) bool {
	session := author(a).session()
	return session != "" && session != c.suspects.onlySession()
}

// revertedUnasked reports whether a file that a session has edited was removed, or put back
// as the index has it, during a command of its own that says nothing of the kind. A person
// may have done that meanwhile.
func (t *Tracker) revertedUnasked(c change) bool {
	culprit := c.suspects.culprit()
	if culprit == nil || culprit.Command == nil || culprit.Command.Discards || culprit.Head != c.now.Base || c.old.Blame.Marks[string(culprit.By)] == nil {
		return false
	}
	if t.staged == nil {
		var watched []string
		for _, w := range t.Watched {
			watched = append(watched, string(w.Path))
		}
		t.staged = t.repo.IndexIDs(watched)
	}
	return c.now.Deleted() || t.staged[string(c.now.Path)] == git.BlobID(t.repo.Format, string(c.now.content))
}

// tellOfLosses tells those whose uncommitted lines a change has taken away.
func (t *Tracker) tellOfLosses(ctx context.Context, c change) {
	path, head, unasked := c.now.Path, c.now.Base, t.revertedUnasked(c)
	// Only git knows which of the marks are of changes that have not been committed.
	base, had := t.committed(ctx, head, path), c.old.Blame
	for _, commit := range append(t.visitedSince(ctx, c.old.Head, head), c.old.Head) {
		if commit != head {
			had = had.Since(t.committed(ctx, commit, path))
		}
	}
	had = had.Since(base)
	left, _ := had.Follow(c.text, string(c.by))
	c.now.Blame, c.now.Head = left.Since(base), head
	if c.now.Deleted() && t.carryToNewName(ctx, c.old, had) {
		return
	}
	for _, a := range plainly(had).Undone(plainly(left), base) {
		gone := lease.Incident{Kind: lease.ChangesGone, Paths: []string{string(path)}}
		if c.isBystander(a) {
			gone.Agent, _ = t.view.SessionName(c.by.session())
		} else if !unasked || author(a) != c.by.plain() || !c.now.Deleted() && c.text != base {
			continue
		}
		gone.Subject = t.saveGone(ctx, c.old)
		t.tell(author(a), gone)
	}
}

// plainly returns a blame in which what is inferred counts like what is known.
func plainly(b lines.Blame) lines.Blame {
	return b.Renamed(func(a string) string { return string(author(a).plain()) })
}

func (t *Tracker) visitedSince(ctx context.Context, commit, head string) []string {
	if _, known := t.visited[commit]; !known {
		if _, from := git.LastMove(ctx, t.repo); commit != head || from != "" && from != head {
			t.visited[commit] = slices.Clip(git.Visited(ctx, t.repo, commit))
		}
	}
	return t.visited[commit]
}

// carryToNewName reports whether a file that has gone was only moved. Its uncommitted
// lines then have the same authors under the new name.
func (t *Tracker) carryToNewName(ctx context.Context, old *record, uncommitted lines.Blame) bool {
	if old.Hash == "" || len(uncommitted.Marks) == 0 {
		return false
	}
	if t.moved == nil {
		t.moved = map[string][]saved.Path{}
		dirty, _ := t.Scans.Status(ctx, t.repo)
		for file := range dirty {
			stamp, _ := t.stamp(saved.Path(file))
			t.moved[keptByRename(stamp)] = append(t.moved[keptByRename(stamp)], saved.Path(file))
		}
	}
	for _, path := range t.moved[keptByRename(old.Stamp)] {
		if r := t.refresh(ctx, path, nil); r.Hash == old.Hash {
			r.Blame = r.Blame.With(uncommitted)
			t.store(r)
			t.State.Warn(t.save(ctx, saved.Changed, []saved.Path{path}, func(saved.Path) *record { return r.ifUnsaved() }))
			return true
		}
	}
	return false
}
