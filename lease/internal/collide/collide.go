// Package collide finds which pieces of work would not merge, and keeps track of who
// has been told.
//
// It reports only what git itself would stop at. To that end it makes a commit of each
// side in a temporary store, with the uncommitted files that matter, and has git merge
// them. Most of its code is there to see without git that no merge is needed.
package collide

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/budget"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/work"
)

// A Watcher follows the collisions of the work in one worktree.
type Watcher struct {
	Finder *work.Finder // for that worktree
	Branch string

	record  *record
	written []string    // sorted; since the last update that got through
	likely  []collision // with work on other machines
}

func (w *Watcher) key() string      { return work.KeyOf(w.Finder.Repo.Worktree, w.Branch) }
func (w *Watcher) records() records { return records{memo.Of(w.Finder.Repo)} }

// unscanned exists if a tool that can write has run since the whole worktree was last looked at.
func (w *Watcher) unscanned() memo.File {
	return w.records().File(memo.Collide, "unscanned", w.Finder.Repo.ID)
}

// MayWrite notes that a tool which can change files is running.
func (w *Watcher) MayWrite() { w.unscanned().First() }

// before has the id of a file as it was before a tool first wrote it, or "-" if there was none.
func (w *Watcher) before(file string) memo.File {
	return w.records().File(memo.Collide, "before", w.Finder.Repo.ID, w.record.Fork, file)
}

// WillWrite notes how files are before a tool writes them. [Watcher.Update] can then
// see without git that another worktree has not changed them. Call it after Update.
func (w *Watcher) WillWrite(files []string) {
	if len(files) > scanAbove { // which are left to git status
		return
	}
	for _, file := range files {
		if before := w.before(file); !w.record.Alone && !before.Exists() {
			if onDisk, ok := git.ReadDisk(w.Finder.Repo.Root, file); ok {
				before.Write(cmp.Or(onDisk.Version(w.Finder.Repo.Format).ID, "-"))
			}
		}
	}
}

// Update brings the collisions up to date with the files that a tool has written, with
// the commits that have been made anywhere, and with changes to files that collided
// before. With scan it looks at the whole worktree, if any tool may have written to it.
//
// If there is nothing of all that, it only looks at the times of a few files. What one
// update has no time for, a later one makes up.
func (w *Watcher) Update(ctx context.Context, written []string, scan bool) error {
	repo := w.Finder.Repo
	w.record = w.records().read(w.key())
	owed := w.backlog().files()
	written = slices.Compact(slices.Sorted(slices.Values(slices.Concat(written, owed))))
	w.written = written
	u := update{Watcher: w, scan: scan && w.unscanned().Exists(), stale: map[string]bool{}, clean: map[string]string{}}
	for key, m := range w.record.With {
		if m.Stamp != stampOf(m.paths(), repo.Root, m.Worktree) {
			u.stale[key] = true
		}
	}
	if len(written) == 0 && !u.scan && len(u.stale) == 0 && w.record.Refs.Current(repo) {
		return nil
	}
	known := w.record.With
	w.record.With = nil // none of them is to be told unless the update succeeds
	if git.Stopped(repo.Worktree) {
		return nil
	}
	err := u.runInTime(ctx, known, scan)
	if err != nil && u.scan {
		w.MayWrite()
	}
	if budget.RanOut(err) {
		w.backlog().keep(written)
	} else if len(owed) > 0 {
		w.backlog().Remove()
	}
	return err
}

// Any reports whether the last Update left any collision.
func (w *Watcher) Any() bool { return len(w.record.With)+len(w.likely) > 0 }

// Untold returns the collisions that a listener has not been told of, and takes them as
// told. Its own are those that the last Update found, or that are in the files that it
// was given. A change that several branches share is told once.
func (w *Watcher) Untold(listener ledger.Listener) (untold []lease.Collision) {
	all := slices.Clone(w.likely)
	for _, key := range slices.Sorted(maps.Keys(w.record.With)) {
		if m := w.record.With[key]; m.Stamp != "" {
			all = append(all, m.Collisions...)
		}
	}
	slices.SortStableFunc(all, func(a, b collision) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Rank, b.Rank)) })
	told := func(c collision) memo.File { return w.records().File(memo.Told, "collision", listener.Key(), c.ID) }
	covered := map[string]bool{}
	for _, c := range all {
		// A change that has moved on to trunk is news, since the advice is another.
		covered[c.Same] = covered[c.Same] || told(c).Exists()
	}
	for _, c := range all {
		if (!covered[c.Same] || c.Trunk) && (c.fresh || !listener.OnlyOwn()) && told(c).First() {
			untold, covered[c.Same] = append(untold, c.Collision), true
		}
	}
	return untold
}
