package checkout

import (
	"context"
	"errors"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/saved"
)

func savedPaths(files []string) []saved.Path {
	paths := make([]saved.Path, len(files))
	for i, file := range files {
		paths[i] = saved.Path(file)
	}
	return paths
}

func (t *Tracker) begin(c *call) {
	c.By, c.Start, t.Unsaved = t.me, t.now(), true
	t.Calls = t.Calls.with(c)
}

// WillWrite notes that the caller's tool is about to make some edits. It saves any file
// whose present version exists nowhere else.
func (all *Trackers) WillWrite(ctx context.Context, edits []Edit) error {
	return all.trackEach(ctx, edits, func(t *Tracker, files, _ []string) error {
		if len(files) == 0 {
			return nil
		}
		records := t.refreshAll(ctx, savedPaths(files))
		t.begin(&call{Files: savedPaths(files)})
		return t.saveUnlessStaged(ctx, saved.BeforeEdit, records)
	})
}

// Wrote notes that the caller's tool has run, and saves the files that it wrote by name.
// Those that git ignores are only listed.
func (all *Trackers) Wrote(ctx context.Context, edits []Edit) error {
	return all.trackEach(ctx, edits, func(t *Tracker, files, ignored []string) error { return t.wrote(ctx, files, ignored) })
}

func (all *Trackers) trackEach(ctx context.Context, edits []Edit, job func(t *Tracker, files, ignored []string) error) error {
	if len(edits) == 0 {
		return nil
	}
	v, err := all.State.Read(ctx)
	if err != nil {
		return err
	}
	for _, e := range edits {
		files, ignored := e.Ignoring(ctx)
		err = errors.Join(err, all.Track(ctx, v, e.Repo, func(t *Tracker) error { return job(t, files, ignored) }))
	}
	return err
}

func (t *Tracker) wrote(ctx context.Context, files, ignored []string) error {
	t.Unsaved = t.Unsaved || len(files) > 0
	paths, by := savedPaths(files), &call{By: t.me}
	// A shell's glob may have named other files before the command than it does now.
	for _, c := range t.Calls {
		if c.By == t.me && c.Command == nil && c.running() {
			for _, path := range c.Files {
				if !slices.Contains(paths, path) {
					paths = append(paths, path)
				}
			}
		}
	}
	var written []*record
	for i, path := range paths {
		if i == len(files) {
			by = nil
		}
		if r := t.refresh(ctx, path, by); r.unsaved() && (r.fresh || len(r.Blame.Marks) > 0) {
			written = append(written, r)
		}
	}
	t.Calls = slices.DeleteFunc(t.Calls, func(c *call) bool { return c.By == t.me && c.Command == nil })
	for _, path := range savedPaths(ignored) {
		written = append(written, &record{File: saved.File{Path: path, LeftOut: saved.Ignored}})
	}
	return t.save(ctx, saved.Edit, written)
}
