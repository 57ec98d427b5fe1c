package checkout

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/budget"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/saved"
)

// SaveAll saves all uncommitted work, before a command that may discard it.
func (t *Tracker) SaveAll(ctx context.Context) error { return t.scanAndSave(ctx, saved.BeforeDiscard) }

// SaveFiles saves the files that a command is about to discard.
func (t *Tracker) SaveFiles(ctx context.Context, files []string) error {
	return t.save(ctx, saved.BeforeDiscard, savedPaths(files), func(path saved.Path) *record { return t.refresh(ctx, path, nil) })
}

// scanAndSave refreshes every uncommitted file, drops the records of all others, and saves a copy.
func (t *Tracker) scanAndSave(ctx context.Context, cause saved.Cause) error {
	if _, head := t.head(ctx); head != "" && !git.CheckedOut(t.repo.Worktree) {
		return nil
	}
	start := t.now()
	dirty, err := t.scan(ctx, cause)
	if err != nil {
		return err
	}
	paths := savedPaths(slices.Sorted(maps.Keys(dirty)))
	inUse := t.Calls.files()
	err = t.save(ctx, cause, append(paths, t.records.stored(paths...)...), func(path saved.Path) *record {
		if _, is := dirty[string(path)]; is {
			r := t.refresh(ctx, path, nil)
			if cause == saved.Changed {
				return r.ifUnsaved()
			}
			return r
		}
		_, at := t.stamp(path)
		// A tool may be about to write it, or have done so since git looked.
		if t.refresh(ctx, path, nil); at <= start && !inUse[path] {
			t.dropRecord(path)
		}
		return nil
	})
	if !errors.Is(err, budget.ErrSpent) {
		t.Calls = t.Calls.stillNeeded(start)
	}
	return err
}

// scan asks git for the uncommitted files. What a scan after a command misses, the end of the turn finds.
func (t *Tracker) scan(ctx context.Context, cause saved.Cause) (dirty map[string]git.Version, _ error) {
	status := func(ctx context.Context) (err error) {
		dirty, err = t.Scans.Status(ctx, t.repo)
		return err
	}
	var err error
	if cause == saved.Changed {
		err = budget.RunOrRest(ctx, t.memos.Named("slow-status"), "looked at what the command changed", status)
	} else {
		err = budget.Run(ctx, "found the uncommitted files, to save them", status)
	}
	return dirty, err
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

// save stores a copy of files, for as long as there is time. It asks look for the record
// of each, which is nil for one that needs no saving.
func (t *Tracker) save(ctx context.Context, cause saved.Cause, paths []saved.Path, look func(saved.Path) *record) error {
	var d *saved.Draft
	late := budget.Run(ctx, "saved a copy of every file", func(step context.Context) error {
		for _, path := range paths {
			if step.Err() != nil {
				return step.Err()
			}
			if r := look(path); r != nil && t.Save {
				if d == nil {
					t.goneDraft(ctx) // which has older versions, and so must be the older copy
					d = t.draft(ctx, cause)
				}
				t.add(d, r)
			}
			t.records.flush()
		}
		return nil
	})
	if d == nil {
		return late
	}
	return errors.Join(late, d.Finish())
}

// add puts a file into a copy, as its record has it.
func (t *Tracker) add(d *saved.Draft, r *record) {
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

// saveUnlessStaged refreshes files, and saves the versions that are neither in a copy nor in
// git's index. It starts no process.
func (t *Tracker) saveUnlessStaged(ctx context.Context, cause saved.Cause, paths []saved.Path) error {
	index := t.indexOf(paths)
	return t.save(ctx, cause, paths, func(path saved.Path) *record {
		if index.passesOver(path) {
			return nil
		}
		if r := t.refresh(ctx, path, nil); t.Save && r.unsaved() && r.Hash != "" && !index.has(path, r.content) {
			return r
		}
		return nil
	})
}

func (t *Tracker) goneDraft(ctx context.Context) *saved.Draft {
	if t.gone == nil {
		t.gone = t.draft(ctx, saved.Gone)
	}
	return t.gone
}

// saveGone gathers the last saved versions of files whose changes have been undone, so that
// one command brings them all back. It returns the id of that copy, or "" if r is not in it.
func (t *Tracker) saveGone(ctx context.Context, r *record) string {
	if r.Saved.Path == "" || r.Saved.LeftOut != "" || !t.goneDraft(ctx).Reuse(r.Saved) {
		return ""
	}
	t.gone.SetBase(r.Path, r.Base)
	return t.gone.ID
}
