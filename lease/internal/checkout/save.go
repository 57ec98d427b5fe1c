package checkout

import (
	"context"
	"maps"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/saved"
)

// maxFresh bounds the changed files that one hook reads. A later one takes the rest.
const maxFresh = 3000

// SaveAll saves all uncommitted work, before a command that may discard it.
func (t *Tracker) SaveAll(ctx context.Context) error { return t.look(ctx, saved.BeforeDiscard) }

// SaveFiles saves the files that a command is about to discard.
func (t *Tracker) SaveFiles(ctx context.Context, files []string) error {
	return t.save(saved.BeforeDiscard, t.followAll(ctx, savedPaths(files)))
}

// look follows every uncommitted change, forgets the files that have none, and saves a copy.
func (t *Tracker) look(ctx context.Context, cause saved.Cause) error {
	if !git.CheckedOut(t.repo.Worktree) && t.hasCommit(ctx) {
		return nil
	}
	start := t.now()
	dirty, err := t.Scans.Status(ctx, t.repo)
	if err != nil {
		return err
	}
	files := slices.Sorted(maps.Keys(dirty))
	records := t.followAll(ctx, savedPaths(files))
	for _, path := range t.recorded(files...) {
		// A tool may be about to write it, or have done so since git looked.
		_, at := t.stamp(path)
		if t.follow(ctx, path, nil); at <= start && !slices.ContainsFunc(t.Calls, func(c *call) bool { return slices.Contains(c.Files, path) }) {
			t.forget(path)
		}
	}
	t.forgetCalls(start)
	if cause == saved.Changed {
		records = slices.DeleteFunc(records, func(r *record) bool { return !r.unsaved() })
	}
	return t.save(cause, records)
}

func (t *Tracker) hasCommit(ctx context.Context) bool {
	_, head := t.head(ctx)
	return head != ""
}

func (t *Tracker) followAll(ctx context.Context, paths []saved.Path) (records []*record) {
	fresh := 0
	for _, path := range paths {
		if fresh == maxFresh {
			records = append(records, &record{File: saved.File{Path: path, LeftOut: saved.TooMuch}})
			continue
		}
		r := t.follow(ctx, path, nil)
		if records = append(records, r); r.fresh {
			fresh++
		}
		if len(paths) > 1 {
			r.content = nil // all of them together might not fit in memory
		}
	}
	return records
}

// recorded returns the files that have a record, other than some.
func (t *Tracker) recorded(except ...string) (paths []saved.Path) {
	known := map[memo.File]bool{}
	for _, path := range savedPaths(except) {
		known[t.recordFile(path)] = true
	}
	for _, file := range t.memos.Files(memo.Wrote) {
		if known[file] {
			continue
		}
		if r, ok := decodeRecord(file); ok {
			paths = append(paths, r.Path)
		} else {
			file.Remove()
		}
	}
	return paths
}

// save stores a copy of files as their records have them.
func (t *Tracker) save(cause saved.Cause, records []*record) error {
	if !t.Save {
		return nil
	}
	d := t.draft(cause)
	for _, r := range records {
		if r.content != nil {
			d.Add(r.File, r.content)
		} else if !d.Keep(r.File) {
			d.Add(saved.Read(t.repo.Root, r.Path))
		}
		if r.unsaved() && r.Stamp != "" && len(d.Files) > 0 && d.Files[len(d.Files)-1] == r.File {
			r.Saved = r.File
			t.keep(r)
		}
	}
	return d.Finish()
}

// saveUnlessStaged saves the versions that are neither in a copy nor in git's index. It
// starts no process.
func (t *Tracker) saveUnlessStaged(cause saved.Cause, records []*record) error {
	records = slices.DeleteFunc(records, func(r *record) bool { return !t.Save || !r.unsaved() || r.Hash == "" })
	if len(records) == 0 {
		return nil
	}
	var files []string
	for _, r := range records {
		files = append(files, string(r.Path))
	}
	staged := t.repo.IndexIDs(files)
	return t.save(cause, slices.DeleteFunc(records, func(r *record) bool {
		content := r.content
		if content == nil {
			_, content = saved.Read(t.repo.Root, r.Path)
		}
		return staged[string(r.Path)] == git.BlobID(t.repo.Format, string(content))
	}))
}

// saveGone gathers the last saved versions of files whose changes have been undone, so that
// one command brings them all back. It returns the id of that copy, or "" if r is not in it.
func (t *Tracker) saveGone(r *record) string {
	if t.gone == nil {
		t.gone = t.draft(saved.Gone)
	}
	if r.Saved.Path == "" || r.Saved.LeftOut != "" || !slices.Contains(t.gone.Files, r.Saved) && !t.gone.Keep(r.Saved) {
		return ""
	}
	return t.gone.ID
}
