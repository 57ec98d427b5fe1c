package checkout

import (
	"context"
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

// WillWrite notes that the caller's tool is about to write files, none of them ignored. It
// saves any whose present version exists nowhere else.
func (t *Tracker) WillWrite(ctx context.Context, files []string) error {
	if len(files) == 0 {
		return nil
	}
	records := t.followAll(ctx, savedPaths(files))
	t.begin(&call{Files: savedPaths(files)})
	return t.saveUnlessStaged(saved.BeforeEdit, records)
}

// Wrote notes that the caller's tool has run, and saves the files that it wrote by name.
// Those that git ignores are only listed.
func (t *Tracker) Wrote(ctx context.Context, files, ignored []string) error {
	t.Unsaved = t.Unsaved || len(files) > 0
	paths, by := savedPaths(files), &call{By: t.me}
	// A shell's glob may have named other files before the command than it does now.
	for _, c := range t.Calls {
		if c.By == t.me && c.Command == nil && c.End == 0 {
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
		if r := t.follow(ctx, path, by); r.unsaved() && (r.fresh || len(r.Blame.Marks) > 0) {
			written = append(written, r)
		}
	}
	t.Calls = slices.DeleteFunc(t.Calls, func(c *call) bool { return c.By == t.me && c.Command == nil })
	for _, path := range savedPaths(ignored) {
		written = append(written, &record{File: saved.File{Path: path, LeftOut: saved.Ignored}})
	}
	return t.save(saved.Edit, written)
}

// EndCommand notes that the caller's command has run. In a shared checkout it looks at what
// has changed, and returns the files that no one else can have written.
func (t *Tracker) EndCommand(ctx context.Context, cmd Command) (wrote []string, err error) {
	c := t.finish(ctx, cmd)
	t.noteStashes(ctx, c)
	branch, head := t.head(ctx)
	beside := t.beside(c)
	if p := t.Present[t.me]; p != nil && (cmd.Switches || len(beside) == 0 && !c.Unsure) {
		p.Branch = branch
	}
	if head != c.Head && !slices.ContainsFunc(beside, func(r *call) bool { return r.Command.Commits || !cmd.Commits }) {
		t.noteCommit(ctx, c, head)
	}
	if t.CatchUp(ctx); !t.Shared() {
		return nil, nil
	}
	if !cmd.OnlyUndoes && cmd.ID != "" {
		err = t.look(ctx, saved.Changed)
	}
	for _, path := range c.Wrote {
		wrote = append(wrote, string(path))
	}
	c.Wrote = nil
	return wrote, err
}

// BeginTurn notes that the caller is at work. Its last turn may have been interrupted.
func (t *Tracker) BeginTurn(ctx context.Context) {
	t.Attend(ctx, true)
	t.abandon()
}

// EndTurn notes that none of the caller's tools is running, and saves all uncommitted work
// if any tool may have written some. A sub-agent leaves that to its parent.
func (t *Tracker) EndTurn(ctx context.Context) error {
	if err := t.Wrote(ctx, nil, nil); err != nil {
		return err
	}
	if t.abandon(); t.me != t.me.parent() {
		delete(t.Present, t.me)
		return nil
	}
	if p := t.Present[t.me]; p != nil {
		*p = presence{Branch: p.Branch}
	}
	if !t.Unsaved {
		return nil
	}
	t.Unsaved = slices.ContainsFunc(t.Calls, func(c *call) bool { return c.End == 0 })
	return t.look(ctx, saved.TurnEnd)
}
