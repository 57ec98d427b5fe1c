package checkout

import (
	"context"
	"maps"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/saved"
)

// SaveAll saves all uncommitted work, before a command that may discard it.
func (t *Tracker) SaveAll(ctx context.Context) error { return t.scanAndSave(ctx, saved.BeforeDiscard) }

// SaveFiles saves the files that a command is about to discard.
func (t *Tracker) SaveFiles(ctx context.Context, files []string) error {
	return t.save(ctx, saved.BeforeDiscard, t.refreshAll(ctx, savedPaths(files)))
}

// scanAndSave refreshes every uncommitted file, drops the records of all others, and saves a copy.
func (t *Tracker) scanAndSave(ctx context.Context, cause saved.Cause) error {
	if _, head := t.head(ctx); head != "" && !git.CheckedOut(t.repo.Worktree) {
		return nil
	}
	start := t.now()
	dirty, err := t.Scans.Status(ctx, t.repo)
	if err != nil {
		return err
	}
	paths := savedPaths(slices.Sorted(maps.Keys(dirty)))
	records := t.refreshAll(ctx, paths)
	for _, path := range t.records.stored(paths...) {
		_, at := t.stamp(path)
		t.refresh(ctx, path, nil)
		// A tool may be about to write it, or have done so since git looked.
		if at <= start && !slices.ContainsFunc(t.Calls, func(c *call) bool { return slices.Contains(c.Files, path) }) {
			t.dropRecord(path)
		}
	}
	t.Calls = t.Calls.stillNeeded(start)
	if cause == saved.Changed {
		records = onlyUnsaved(records)
	}
	return t.save(ctx, cause, records)
}

func onlyUnsaved(records []*record) []*record {
	return slices.DeleteFunc(records, func(r *record) bool { return !r.unsaved() })
}

// draft starts a copy in the caller's name. All the discards that one hook sees share a copy.
func (t *Tracker) draft(ctx context.Context, cause saved.Cause) *saved.Draft {
	_, head := t.head(ctx)
	d := saved.In(t.State.Memos, t.State.Now).Begin(saved.Copy{Agent: t.view.Actor.Name, Checkout: t.name, Worktree: t.repo.Root, Head: head, Cause: cause})
	if cause != saved.BeforeDiscard || t.Scans == nil {
		return d
	}
	first, _ := t.discards.LoadOrStore(t.repo.Root, d)
	return first.(*saved.Draft)
}

// save stores a copy of files as their records have them.
func (t *Tracker) save(ctx context.Context, cause saved.Cause, records []*record) error {
	if !t.Save || len(records) == 0 {
		return nil
	}
	d := t.draft(ctx, cause)
	for _, r := range records {
		if r.content != nil {
			d.Add(r.File, r.content)
		} else if !d.Reuse(r.File) {
			d.Add(saved.Read(t.repo.Root, r.Path))
		}
		if r.unsaved() && r.Stamp != "" && d.Has(r.File) {
			r.Saved = r.File
			t.store(r)
		}
	}
	return d.Finish()
}

// saveUnlessStaged saves the versions that are neither in a copy nor in git's index. It
// starts no process.
func (t *Tracker) saveUnlessStaged(ctx context.Context, cause saved.Cause, records []*record) error {
	records = slices.DeleteFunc(records, func(r *record) bool { return !t.Save || !r.unsaved() || r.Hash == "" })
	if len(records) == 0 {
		return nil
	}
	var files []string
	for _, r := range records {
		files = append(files, string(r.Path))
	}
	staged := t.repo.IndexIDs(files)
	return t.save(ctx, cause, slices.DeleteFunc(records, func(r *record) bool {
		content := r.content
		if content == nil {
			_, content = saved.Read(t.repo.Root, r.Path)
		}
		return staged[string(r.Path)] == git.BlobID(t.repo.Format, string(content))
	}))
}

// saveGone gathers the last saved versions of files whose changes have been undone, so that
// one command brings them all back. It returns the id of that copy, or "" if r is not in it.
func (t *Tracker) saveGone(ctx context.Context, r *record) string {
	if t.gone == nil {
		t.gone = t.draft(ctx, saved.Gone)
	}
	if r.Saved.Path == "" || r.Saved.LeftOut != "" || !t.gone.Reuse(r.Saved) {
		return ""
	}
	t.gone.SetBase(r.Path, r.Base)
	return t.gone.ID
}
