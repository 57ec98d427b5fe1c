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
		err := t.saveUnlessStaged(ctx, saved.BeforeEdit, savedPaths(files))
		t.begin(&call{Files: savedPaths(files)})
		return err
	})
}

// WillNotWrite takes back [Trackers.WillWrite], for a tool that has been denied after all.
func (all *Trackers) WillNotWrite(ctx context.Context, edits []Edit) error {
	return all.trackEach(ctx, edits, func(t *Tracker, files, _ []string) error {
		t.Calls = slices.DeleteFunc(t.Calls, func(c *call) bool { return t.isOwnEdit(c) && slices.Equal(c.Files, savedPaths(files)) })
		return nil
	})
}

func (t *Tracker) isOwnEdit(c *call) bool { return c.By == t.me && c.Command == nil }

// Wrote notes that the caller's tool has run, and saves the files that it wrote by name.
// Those that git ignores are only listed.
func (all *Trackers) Wrote(ctx context.Context, edits []Edit) error {
	return all.trackEach(ctx, edits, func(t *Tracker, files, ignored []string) error { return t.wrote(ctx, files, ignored) })
}

func (all *Trackers) trackEach(ctx context.Context, edits []Edit, job func(t *Tracker, files, ignored []string) error) error {
	if len(edits) == 0 {
		return nil
	}
	v, err := all.Sessions.Read(ctx, all.State)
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
	paths, kind := savedPaths(slices.Concat(files, ignored)), map[saved.Path]written{}
	for i, path := range paths {
		if kind[path] = named; i >= len(files) {
			kind[path] = namedAndIgnored
		}
	}
	// A shell's glob may have named other files before the command than it does now.
	for _, c := range t.Calls.where(func(c *call) bool { return t.isOwnEdit(c) && c.running() }) {
		for _, path := range c.Files {
			if kind[path] == 0 {
				paths, kind[path] = append(paths, path), namedBefore
			}
		}
	}
	index := t.indexOf(paths)
	err := t.save(ctx, saved.Edit, paths, func(path saved.Path) *record {
		var by *call
		switch {
		case kind[path] == namedAndIgnored:
			return &record{File: saved.File{Path: path, LeftOut: saved.Ignored}}
		case index.passesOver(path):
			return nil
		case kind[path] == named:
			by = &call{By: t.me}
		}
		if r := t.refresh(ctx, path, by); r.fresh || len(r.Blame.Marks) > 0 {
			return r.ifUnsaved()
		}
		return nil
	})
	t.Calls = slices.DeleteFunc(t.Calls, t.isOwnEdit)
	return err
}

// written says how it is known that a tool has written a file.
type written int

const (
	named written = iota + 1
	namedAndIgnored
	namedBefore
)
