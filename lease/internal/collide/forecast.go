package collide

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/lines"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/work"
)

// A Forecast merges whole pieces of work for someone who has asked.
type Forecast struct {
	Finder *work.Finder
	Name   func(work.Piece) string

	AllPairs bool // and not only those that this worktree is in
	Branches bool // the live branches that no worktree has, too
	Rivals   bool // pairs of rivals too
	Diff     bool // show both sides of each conflict
}

// Of returns the conflicts between pieces, sorted by path, and the risks. Exempt files
// count, since their conflicts stop a merge too.
func (f Forecast) Of(ctx context.Context, pieces []work.Scanned) (conflicts []lease.MergeConflict, risks []lease.Risk, err error) {
	c := newComparer(ctx, f.Finder)
	var live work.Live
	if f.Branches {
		live, err = f.Finder.Live(ctx)
		c.fail(err)
	}
	pairs, withBranches := f.pairs(c, pieces, live)
	c.mergeWhole(slices.Concat(pairs, withBranches))

	listed := map[string]bool{}
	for i, p := range slices.Concat(pairs, withBranches) {
		if i >= len(pairs) {
			c.keepOwn(p, slices.DeleteFunc(slices.Clone(live.Pieces), func(p work.Piece) bool { return !p.Trunk }))
		}
		// A branch is left out where it only repeats a worktree, or another branch.
		repeats := func(what string) bool {
			defer func() { listed[p.sides[0].Key+what] = true }()
			return i >= len(pairs) && listed[p.sides[0].Key+what]
		}
		names := [2]string{f.Name(p.sides[0].Piece), f.Name(p.sides[1].Piece)}
		for _, found := range p.conflicts {
			if !repeats(found.fingerprint()) {
				conflicts = append(conflicts, f.describe(found, names))
			}
		}
		for _, files := range p.numbers {
			if !repeats(digest(files[:]...)) {
				risks = append(risks, lease.Risk{Paths: files, Between: names, Kind: lease.SameNumber})
			}
		}
	}
	slices.SortStableFunc(conflicts, func(a, b lease.MergeConflict) int { return cmp.Compare(a.Path, b.Path) })
	return conflicts, risks, c.close()
}

// Own returns the conflicts among pieces that have their forks, and between each and trunk.
// As in a notice, a conflict that is really with trunk is not laid to other work as well.
func (f Forecast) Own(ctx context.Context, pieces []work.Scanned, trunks []work.Piece) (conflicts []lease.MergeConflict, _ error) {
	c := newComparer(ctx, f.Finder)
	var sides []*side
	var pairs []*pair
	for _, p := range pieces {
		s := c.scannedSide(p)
		for _, earlier := range sides {
			if !memo.AreRivals(earlier.Worktree, s.Worktree) {
				pairs = append(pairs, c.pairWith(earlier, s, len(trunks)))
			}
		}
		for _, trunk := range trunks {
			if trunk.Tip != p.Fork.Commit {
				pairs = append(pairs, c.pairWith(s, c.side(trunk), len(trunks)))
			}
		}
		sides = append(sides, s)
	}
	c.mergeWhole(pairs)
	for _, p := range pairs {
		c.keepOwn(p, trunks)
		for _, found := range p.conflicts {
			conflicts = append(conflicts, f.describe(found, [2]string{f.Name(p.sides[0].Piece), f.Name(p.sides[1].Piece)}))
		}
	}
	slices.SortStableFunc(conflicts, func(a, b lease.MergeConflict) int { return cmp.Compare(a.Path, b.Path) })
	return conflicts, c.close()
}

func (c *comparer) scannedSide(p work.Scanned) *side {
	s := c.side(p.Piece)
	maps.Copy(s.dirty, p.Files)
	s.scanned = true
	return s
}

// mergeWhole merges pairs with all that either side has changed.
func (c *comparer) mergeWhole(pairs []*pair) {
	for _, p := range pairs {
		paths := slices.Compact(slices.Sorted(slices.Values(append(p.sides[0].paths(), p.sides[1].paths()...))))
		p.atRisk, p.numbers = c.atRisk(p.sides[0], p.sides[1], paths), c.sameNumbers(p.sides[0], p.sides[1], paths)
	}
	c.merge(pairs)
}

// pairs returns the pairs of pieces to merge, and those of a worktree and a live branch.
func (f Forecast) pairs(c *comparer, pieces []work.Scanned, live work.Live) (pairs, withBranches []*pair) {
	sides := make([]*side, len(pieces))
	for i, p := range pieces {
		if at := slices.IndexFunc(live.Pieces, func(l work.Piece) bool { return l.Key == p.Key }); at >= 0 {
			p.Piece = live.Pieces[at] // which has its fork
		}
		sides[i] = c.scannedSide(p)
	}
	for i, ours := range sides {
		if ours.Trunk || !f.AllPairs && ours.Worktree.GitDir != f.Finder.Repo.GitDir {
			continue
		}
		for _, theirs := range sides[i+1:] {
			if f.Rivals || !memo.AreRivals(ours.Worktree, theirs.Worktree) {
				pairs = append(pairs, c.exactPair(ours, theirs))
			}
		}
		for _, branch := range live.Pieces {
			if !branch.Trunk && branch.Worktree.Root == "" && ours.base != "" {
				withBranches = append(withBranches, c.pairWith(ours, c.side(branch), 0))
			}
		}
	}
	return pairs, withBranches
}

func (f Forecast) describe(found conflict, names [2]string) lease.MergeConflict {
	m := lease.MergeConflict{
		Path: found.Path, Kind: found.Kind, Between: names,
		Lines: lines.Format(rangesOf(found.regions, 0)), OtherLines: lines.Format(rangesOf(found.regions, 1)),
	}
	if f.Diff {
		m.Diff = show(found.regions, names)
	}
	return m
}
