package collide

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/work"
)

// A comparer compares pieces of work for one call, in one goroutine. Its methods go on
// after a failure, with empty answers, and [comparer.close] returns the first.
type comparer struct {
	ctx     context.Context
	finder  *work.Finder
	history *git.History
	objects *git.Objects
	scratch *git.Scratch // nil until there is something to merge
	err     error

	here   *disk
	before map[string]git.Version // files here, as they were before a tool first wrote them
	cached map[[2]string]git.Version
}

func newComparer(ctx context.Context, f *work.Finder) *comparer {
	return &comparer{ctx: ctx, finder: f, history: git.NewHistory(f.Repo), objects: git.NewObjects(f.Repo), cached: map[[2]string]git.Version{}}
}

func (c *comparer) fail(err error) { c.err = cmp.Or(c.err, err) }

// untilDone yields items until ctx ends, which [comparer.close] then reports.
func untilDone[T any](ctx context.Context, items []T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, item := range items {
			if ctx.Err() != nil || !yield(item) {
				return
			}
		}
	}
}

func (c *comparer) close() error {
	if c.objects.Close(); c.scratch != nil {
		c.scratch.Remove()
	}
	return cmp.Or(c.err, c.ctx.Err())
}

// maxRemembered is how many of one call's look-ups are kept for later calls. That is
// enough for an edit, whose next hook then runs no git.
const maxRemembered = 32

// at returns the file or the folder at a path in a commit.
func (c *comparer) at(commit, name string) git.Version {
	key := [2]string{commit, name}
	version, known := c.cached[key]
	if known {
		return version
	}
	find := func() (string, error) {
		version, err := c.objects.Entry(c.ctx, commit, name)
		return version.Mode + " " + version.ID, err
	}
	var answer string
	var err error
	if len(c.cached) < maxRemembered {
		answer, err = memo.Of(c.finder.Repo).Answer([]string{"entry", commit, name}, find)
	} else {
		answer, err = find()
	}
	c.fail(err)
	version.Mode, version.ID, _ = strings.Cut(answer, " ")
	c.cached[key] = version
	return version
}

// trustsModes reports whether the executable bit on disk means anything to git.
func (c *comparer) trustsModes() bool {
	config, err := c.finder.Repo.Config()
	return err == nil && config.Bool("core.fileMode")
}

// A pair is two pieces of work, and what has been found between them.
type pair struct {
	sides  [2]*side
	atRisk []string // the paths that made a merge necessary

	conflicts []conflict
	numbers   [][2]string // new files, one from each side, that start with the same number
}

// pairWith returns two sides, each with its changes since the commit from which git would
// merge them. For two branches that share no commit of their own, the forks are near enough.
func (c *comparer) pairWith(ours, theirs *side, trunks int) *pair {
	stacked := slices.ContainsFunc(ours.Fork.First, func(id string) bool { return slices.Contains(theirs.Fork.First, id) })
	switch {
	case theirs.Trunk && trunks == 1:
		return &pair{sides: [2]*side{ours, c.since(theirs, ours.base)}}
	case !theirs.Trunk && !stacked:
		return &pair{sides: [2]*side{ours, theirs}}
	}
	p := c.exactPair(ours, theirs)
	// Commits to the local trunk are its checkout's own work, where the remote trunk has parted from it.
	if theirs.Trunk && theirs.LocalName() == ours.Branch {
		p.sides[0].Fork.Commit = p.sides[0].base
	}
	return p
}

// exactPair asks git for the merge base. Work that git would refuse to merge has no changes.
func (c *comparer) exactPair(a, b *side) *pair {
	bases, err := c.history.MergeBases(c.ctx, a.Tip, strings.Fields(b.Tip))
	if c.fail(err); len(bases) == 0 {
		return &pair{sides: [2]*side{c.side(work.Piece{Key: a.Key}), c.side(work.Piece{Key: b.Key})}}
	}
	return &pair{sides: [2]*side{c.since(a, bases...), c.since(b, bases...)}}
}

// paths returns the files on which what was found depends.
func (p *pair) paths() []string {
	paths := slices.Clone(p.atRisk)
	for _, found := range p.conflicts { // which may be under a renamed file's new name
		paths = append(append(paths, found.Path), found.Related...)
	}
	for _, files := range p.numbers {
		paths = append(paths, files[:]...)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}
