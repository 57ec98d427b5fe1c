package work

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease/pattern"
)

// Touching returns the changes to some paths that have yet to land, whoever made them, and
// a survey of just the work that has them. Unlike a warning, it leaves nothing out: not this
// worktree, nor a paused or dormant one, nor an exempt file.
func (f *Finder) Touching(ctx context.Context, patterns []pattern.Pattern) (changes []Change, _ Survey, _ error) {
	r, err := f.open(ctx)
	if err != nil {
		return nil, Survey{}, err
	}
	defer r.close()
	all, err := r.list(ctx)
	if err != nil {
		return nil, Survey{}, err
	}
	var known []string
	for _, trunk := range all.Trunks {
		known = append(known, trunk.Tip)
	}
	sc := newScope(patterns)
	found, err := inParallel(all.Work, func(s Surveyed) ([]Change, error) { return r.unlanded(ctx, s.Piece, known, sc) })
	if err != nil {
		return nil, Survey{}, err
	}
	var involved []Surveyed
	for i, s := range all.Work {
		if len(found[i]) > 0 {
			involved = append(involved, s)
		}
	}
	all.Work, err = inParallel(involved, func(s Surveyed) (Surveyed, error) { return r.survey(ctx, s, nil) })
	return slices.Concat(found...), all, err
}

func (r *reader) unlanded(ctx context.Context, p Piece, trunks []string, sc scope) (changes []Change, _ error) {
	if p.Key == "" { // its HEAD cannot be read
		return nil, nil
	}
	c := r.comparer()
	edits, err := c.pending(ctx, r.sideOf(p), destination{known: trunks}, sc)
	for _, e := range edits {
		changes = append(changes, c.describe(ctx, e, e.base))
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	return changes, err
}
