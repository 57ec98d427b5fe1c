package work

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/lines"
)

// These bound what one worktree's work adds to every later push.
const (
	maxPublishedPaths = 1000
	maxPublishedHunks = 5000
)

// Outline is [Finder.Pending] with the lines that were changed, and the files that were
// moved. It covers the whole worktree, but for exempt files. If there are too many, it
// keeps those in wanted, then those that trunk has, and says how many it left out.
func (f *Finder) Outline(ctx context.Context, wanted map[string]bool) (_ ledger.Work, leftOut int, _ error) {
	w, err := f.pendingWork(ctx, everything(), func(c *comparer, edits []edit) ledger.Work {
		edits = slices.DeleteFunc(edits, func(e edit) bool { return f.exempt(e.path) })
		if leftOut = max(0, len(edits)-maxPublishedPaths); leftOut > 0 {
			edits = foremost(edits, wanted)
		}
		w, moves := c.record(ctx, edits), c.moves(ctx, edits)
		for _, e := range edits {
			trace := w.Traces[e.path]
			if moved, ok := moves[e.path]; ok {
				trace.MovedTo, e.now = moved.path, moved.now
			}
			trace.Base, trace.Lines = e.base.ID, c.hunks(ctx, e)
			w.Traces[e.path] = trace
		}
		return fitted(w)
	})
	return w, leftOut, err
}

func foremost(edits []edit, wanted map[string]bool) []edit {
	rank := func(e edit) int {
		switch {
		case wanted[e.path]:
			return 0
		case e.base.Exists():
			return 1
		}
		return 2
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(rank(a), rank(b)) })
	return slices.SortedFunc(slices.Values(edits[:maxPublishedPaths]), func(a, b edit) int { return cmp.Compare(a.path, b.path) })
}

// hunks returns none for a change of mode.
func (c *comparer) hunks(ctx context.Context, e edit) lines.Hunks {
	if e.now.ID == e.base.ID {
		return nil
	}
	before, after := c.text(ctx, e.base), c.text(ctx, e.now)
	if before == nil || after == nil || !e.now.Exists() {
		return lines.Whole(e.now.ID)
	}
	return lines.HunksOf(before, after)
}

// fitted joins hunks in the files that have the most, until there are few enough.
func fitted(w ledger.Work) ledger.Work {
	for most := maxPublishedHunks; ; most /= 2 {
		total := 0
		for file, trace := range w.Traces {
			trace.Lines = trace.Lines.AtMost(most)
			w.Traces[file], total = trace, total+len(trace.Lines)
		}
		if total <= maxPublishedHunks {
			return w
		}
	}
}

// moves pairs deleted files with new ones, much as git's merge will.
func (c *comparer) moves(ctx context.Context, edits []edit) map[string]edit {
	deleted := slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return e.now.Exists() })
	added := slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return e.base.Exists() })
	if len(deleted) == 0 || len(added) == 0 {
		return nil
	}
	var index lines.Index
	for _, to := range added {
		index.Add(c.text(ctx, to.now))
	}
	moves, taken := map[string]edit{}, make([]bool, len(added))
	for _, from := range deleted {
		best, bar := -1, 0.5
		for i, score := range index.Likeness(c.text(ctx, from.base)) {
			if from.base.ID == added[i].now.ID {
				score = 1
			}
			if score >= 0.5 && path.Base(from.path) == path.Base(added[i].path) {
				score += 0.01 // which decides between copies
			}
			if score > bar && !taken[i] {
				best, bar = i, score
			}
		}
		if best >= 0 {
			moves[from.path], taken[best] = added[best], true
		}
	}
	return moves
}
