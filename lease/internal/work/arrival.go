package work

import (
	"context"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/lines"
)

// A comparer decides whether edits have arrived. It is for one goroutine.
type comparer struct {
	*reader
	texts  map[string]*lines.Text // by id; nil if it is not text or cannot be had
	cached int                    // the bytes in texts
	onDisk map[string]edit        // where to find the versions that git has not stored
	made   map[making]bool
	diffs  int // how many changes have had their lines worked out
}

func (r *reader) comparer() *comparer {
	return &comparer{reader: r, texts: map[string]*lines.Text{}, onDisk: map[string]edit{}, made: map[making]bool{}}
}

// maxCached bounds the memory that a folder of changed files takes.
const maxCached = 16 << 20

// locate tells the comparer where an edit's uncommitted version lies.
func (c *comparer) locate(e edit) {
	if e.now != e.tip && e.side.repo != nil {
		c.onDisk[e.now.ID] = e
	}
}

// text returns nil unless a version can be read as text. Absence is empty.
func (c *comparer) text(ctx context.Context, f git.Version) *lines.Text {
	t, ok := c.texts[f.ID]
	if !ok {
		content, ok := c.content(ctx, f)
		if ok {
			t = lines.New(content)
		}
		if c.cached += len(content); c.cached > maxCached {
			clear(c.texts)
			c.cached = len(content)
		}
		c.texts[f.ID] = t
	}
	return t
}

func (c *comparer) content(ctx context.Context, f git.Version) (string, bool) {
	if !f.Exists() || f.Mode == git.ModeSubmodule {
		return "", !f.Exists()
	}
	if e, ok := c.onDisk[f.ID]; ok {
		file, _ := git.ReadDisk(e.side.repo.Root, e.path)
		for _, content := range []string{file.Content, strings.ReplaceAll(file.Content, "\r\n", "\n")} {
			if git.BlobID(c.Repo.Format, content) == f.ID {
				return content, true
			}
		}
	}
	return c.objects.Blob(ctx, f.ID)
}

// notArrivedSince returns the version from which an edit has yet to arrive. That is
// its base, or a later version if its first commits have arrived already. If all
// of it has, ok is false.
func (c *comparer) notArrivedSince(ctx context.Context, e edit) (from git.Version, ok bool) {
	c.locate(e)
	if len(e.theirs) == 0 {
		return e.base, true
	}
	if c.arrived(ctx, e.base, e.now, e.theirs) {
		return git.Version{}, false
	}
	from = e.base
	for _, s := range e.own {
		copied := slices.ContainsFunc(e.theirs, func(t git.Step) bool { return t.Copies(s.Commit) })
		if copied && s.From == from || c.arrived(ctx, from, s.To, e.theirs) {
			from = s.To
		}
	}
	return from, from == e.base || !c.arrived(ctx, from, e.now, e.theirs)
}

// arrived reports whether the steps made the change from one version to
// another, whatever later steps then did to it.
func (c *comparer) arrived(ctx context.Context, from, to git.Version, steps []git.Step) bool {
	if from == to || slices.ContainsFunc(steps, func(s git.Step) bool { return s.To == to }) {
		return true
	}
	if from.Exists() && to.Exists() && from.Mode != to.Mode {
		if !slices.ContainsFunc(steps, func(s git.Step) bool { return s.To.Mode == to.Mode && s.From.Mode != to.Mode }) {
			return false
		}
		if from.ID == to.ID {
			return true
		}
	}
	if !to.Exists() || len(steps) == 0 {
		return false
	}
	base, edited := c.text(ctx, from), c.text(ctx, to)
	if base == nil || edited == nil || len(edited.Lines) == 0 {
		return false
	}
	has := func(f git.Version) bool {
		t := c.text(ctx, f)
		return f.Exists() && t != nil && t.Includes(base, edited)
	}
	// Some step must be the one that brought the change. Otherwise an edit that removes
	// a line would seem to have arrived in a version from before that line was added.
	return slices.ContainsFunc(steps, func(s git.Step) bool { return has(s.To) && !has(s.From) }) ||
		c.replayed(ctx, edited.Sum-base.Sum, steps)
}

// replayed reports whether a step, or a run of them, has the given fingerprint.
func (c *comparer) replayed(ctx context.Context, fingerprint uint64, steps []git.Step) bool {
	if fingerprint == 0 {
		return false
	}
	starts := map[uint64]bool{}
	for _, s := range steps {
		if before := c.text(ctx, s.From); before != nil {
			starts[before.Sum] = true
		}
		if after := c.text(ctx, s.To); after != nil && s.To.Exists() && starts[after.Sum-fingerprint] {
			return true
		}
	}
	return false
}

// A destination is where work may have arrived: the history of some commits.
type destination struct {
	known []string
	here  bool // this worktree's uncommitted changes count too
}

// lacking returns those of a side's edits that have not arrived in t, each
// with its base moved up to what has.
func (c *comparer) lacking(ctx context.Context, edits []edit, t destination) ([]edit, error) {
	if err := c.addHistory(ctx, edits, t.known); err != nil {
		return nil, err
	}
	if t.here {
		if err := c.addUncommitted(ctx, edits); err != nil {
			return nil, err
		}
	}
	var left []edit
	for _, e := range edits {
		if from, ok := c.notArrivedSince(ctx, e); ok {
			e.base = from
			left = append(left, e)
		}
	}
	return left, ctx.Err()
}
