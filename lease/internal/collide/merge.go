package collide

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/git-dibs/git-dibs/lease/internal/git"
)

// A conflict is a path at which git would stop.
type conflict struct {
	git.Conflict
	regions []region // none unless both sides have text there
}

// merge has git merge the pairs that have paths at risk, all in one run.
func (c *comparer) merge(pairs []*pair) {
	pairs = slices.DeleteFunc(slices.Clone(pairs), func(p *pair) bool { return len(p.atRisk) == 0 })
	if len(pairs) == 0 || c.err != nil {
		return
	}
	if c.scratch == nil {
		if c.scratch, c.err = git.NewScratch(c.finder.Repo); c.err != nil {
			return
		}
		c.objects.Also(c.scratch)
	}
	merges := make([]*git.Merge, len(pairs))
	for i, p := range pairs {
		c.complete(p)
		merges[i] = &git.Merge{Commits: [2]string{c.snapshot(p.sides[0], p.sides[1]), c.snapshot(p.sides[1], p.sides[0])}}
	}
	if c.err != nil {
		return
	}
	c.scratch.Merge(c.ctx, c.finder.Repo, merges)
	for i, m := range merges {
		if errors.Is(m.Err, git.ErrMissingContent) {
			for _, file := range pairs[i].atRisk {
				m.Conflicts = append(m.Conflicts, git.Conflict{Path: file, Kind: unknown})
			}
		} else {
			c.fail(m.Err)
		}
		for found := range untilDone(c.ctx, m.Conflicts) {
			pairs[i].conflicts = append(pairs[i].conflicts, conflict{found, c.regions(m, found)})
		}
	}
}

// unknown is the kind of conflict in a file that a partial clone cannot merge.
const unknown = "unknown"

// complete looks at every file on which the merge of a pair depends, so that git stops
// at nothing that an uncommitted change has already mended.
func (c *comparer) complete(p *pair) {
	a, b := p.sides[0], p.sides[1]
	// What is found on one side may be a reason to look at more of the other.
	type knowledge struct {
		files   int
		scanned [2]bool
	}
	now := func() knowledge { return knowledge{len(a.dirty) + len(b.dirty), [2]bool{a.scanned, b.scanned}} }
	for known := (knowledge{files: -1}); known != now(); {
		known = now()
		onBothSides := slices.DeleteFunc(a.paths(), func(file string) bool { return !b.changes(file) })
		p.atRisk = slices.Compact(slices.Sorted(slices.Values(append(p.atRisk, onBothSides...))))
		paths := slices.Concat(p.atRisk, c.otherNames(a, p.atRisk), c.otherNames(b, p.atRisk))
		paths = slices.AppendSeq(slices.AppendSeq(paths, maps.Keys(a.dirty)), maps.Keys(b.dirty))
		for _, s := range p.sides {
			c.look(s, paths)
			// A file that has gone may have been renamed, and only git status finds the new name.
			if slices.ContainsFunc(paths, func(file string) bool { return s.deletes(file) && s.committed(file) != 'D' }) {
				c.scan(s)
			}
		}
	}
}

// snapshot returns a commit of s with those uncommitted changes that matter to a merge
// with other. A file that only s has changed is not read, unless it may be a rename.
func (c *comparer) snapshot(s, other *side) string {
	files, needed := map[string]git.Version{}, map[string]git.Version{}
	largestDeleted := sync.OnceValue(func() int64 { return c.largestDeleted(s) })
	for file, version := range s.dirty {
		switch {
		case version.Mode == "" || version.Exists():
			files[file] = version
		case other.changes(file), c.adds(s, file) && mayBeRenamed(s, file, largestDeleted()):
			needed[file] = version
		case !c.tipVersion(s, file).Exists():
			id, err := c.scratch.Placeholder()
			files[file] = git.Version{Mode: version.Mode, ID: id}
			c.fail(err)
		}
	}
	if len(needed) > 0 {
		c.fail(c.scratch.Add(c.ctx, s.repo, needed))
		maps.Copy(s.dirty, needed)
		maps.Copy(files, needed)
	}
	if last := &s.lastSnapshot; last.commit == "" || !maps.Equal(last.files, files) {
		commit, err := c.scratch.Snapshot(c.ctx, c.objects, s.repo, s.Tip, files)
		last.files, last.commit = files, commit
		c.fail(err)
	}
	return s.lastSnapshot.commit
}

// largestDeleted returns the size of the largest file that s has deleted, or -1.
func (c *comparer) largestDeleted(s *side) int64 {
	largest := int64(-1)
	for _, file := range s.paths() {
		if !s.deletes(file) {
			continue
		}
		if was := cmp.Or(c.at(s.base, file), c.at(s.Tip, file)); was.Exists() {
			largest = max(largest, c.objects.Size(c.ctx, was.ID))
		}
	}
	return largest
}

// mayBeRenamed reports whether a new file is small enough to be half the same as a
// deleted one, which git asks of a rename. There is some slack for git's filters.
func mayBeRenamed(s *side, file string, largestDeleted int64) bool {
	info, err := os.Lstat(filepath.Join(s.repo.Root, file))
	return largestDeleted >= 0 && err == nil && info.Size() <= 4*largestDeleted+1<<20
}
