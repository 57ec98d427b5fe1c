package work

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Conflict is a file that would conflict if two sides were merged.
type Conflict struct {
	Path string
	// Kind is git's word for it, such as "content", "add/add", "modify/delete" or "binary".
	// It is "unknown" for a file that both changed, where a partial clone lacks the contents.
	Kind    string
	Between [2]Side // this worktree comes first, and trunk last
}

// A Side is a worktree, or trunk.
type Side struct {
	Worktree gitrepo.Worktree // zero for trunk
	Trunk    bool
	Branch   string
}

// Forecast merges this worktree with each other active one and with trunk, as
// if all had committed everything, and returns the conflicts sorted by path.
// With all it does so for every pair.
func (f *Finder) Forecast(ctx context.Context, all bool) ([]Conflict, error) {
	r, err := f.open(ctx)
	if err != nil {
		return nil, err
	}
	defer r.close()

	worktrees, err := r.mergeInputs(ctx, all)
	if err != nil {
		return nil, err
	}
	store, err := git.NewScratch(f.Repo)
	if err != nil {
		return nil, err
	}
	defer store.Remove()

	var sides []*mergeInput
	for _, m := range worktrees {
		sides = append(sides, &mergeInput{m, sync.OnceValues(func() (string, error) { return store.Snapshot(ctx, r.objects, m.repo, m.tip, m.files) })})
	}
	var pairs [][2]*mergeInput
	for i, a := range sides {
		for _, b := range sides[i+1:] {
			if !a.trunk && (all || r.isHere(a.worktree())) {
				pairs = append(pairs, [2]*mergeInput{a, b})
			}
		}
	}
	found, err := inParallel(pairs, func(pair [2]*mergeInput) ([]Conflict, error) { return r.merge(ctx, store, pair[0], pair[1]) })
	if err != nil {
		return nil, err
	}
	conflicts := slices.Concat(found...)
	slices.SortStableFunc(conflicts, func(a, b Conflict) int { return cmp.Compare(a.Path, b.Path) })
	return conflicts, nil
}

type mergeInput struct {
	worktreeWork
	commit func() (string, error) // with its uncommitted work
}

func (c *mergeInput) describe() Side { return Side{c.worktree(), c.trunk, c.branch} }

// mergeInputs returns this worktree and the others, those that are active, and then trunk.
func (r *reader) mergeInputs(ctx context.Context, all bool) ([]worktreeWork, error) {
	worktrees, err := r.worktrees(ctx)
	if err != nil {
		return nil, err
	}
	trunks, err := r.leadingTrunks(ctx)
	var active []worktreeWork
	for _, m := range worktrees {
		isTrunk := slices.ContainsFunc(trunks, func(t *side) bool { return t.tip == m.tip }) && len(m.files) == 0
		// Trunk's own checkout has nothing of its own, yet is where others get merged.
		receives := !all && r.isHere(m.worktree()) && m.state == Behind && len(r.trunks) > 0 && m.branch == r.trunks[0].branch
		switch {
		case m.state != Active && !receives:
		case r.isHere(m.worktree()):
			active = slices.Insert(active, 0, m)
		case !isTrunk:
			active = append(active, m)
		}
	}
	for _, trunk := range trunks {
		active = append(active, worktreeWork{side: trunk})
	}
	return active, err
}

func (r *reader) merge(ctx context.Context, store *git.Scratch, a, b *mergeInput) ([]Conflict, error) {
	bases, err := r.history.MergeBases(ctx, a.tip, tips(b.side))
	if len(bases) == 0 { // git would refuse to merge them
		return nil, err
	}
	atRisk, err := r.atRisk(ctx, bases, a.worktreeWork, b.worktreeWork)
	if len(atRisk) == 0 {
		return nil, err
	}
	ours, err := a.commit()
	if err != nil {
		return nil, err
	}
	theirs, err := b.commit()
	if err != nil {
		return nil, err
	}
	kinds, err := store.Merge(ctx, a.repo, ours, theirs)
	if errors.Is(err, git.ErrMissingContent) {
		kinds = map[string]string{}
		for _, path := range atRisk {
			kinds[path] = "unknown"
		}
	} else if err != nil {
		return nil, err
	}
	var conflicts []Conflict
	for path, kind := range kinds {
		conflicts = append(conflicts, Conflict{path, kind, [2]Side{a.describe(), b.describe()}})
	}
	return conflicts, nil
}

// atRisk returns the paths on which two sides could conflict. For most
// pairs there are none, and no need to merge.
func (r *reader) atRisk(ctx context.Context, bases []string, a, b worktreeWork) ([]string, error) {
	ours, err := r.changedPaths(ctx, bases, a)
	if err != nil {
		return nil, err
	}
	theirs, err := r.changedPaths(ctx, bases, b)
	if err != nil {
		return nil, err
	}
	return append(ours.against(theirs), theirs.against(ours)...), nil
}

// A changedPaths is what one side of a merge has changed.
type changedPaths struct {
	files  map[string]bool
	added  []string        // a superset
	shrunk map[string]bool // the folders that have lost a file
}

func (r *reader) changedPaths(ctx context.Context, bases []string, m worktreeWork) (changedPaths, error) {
	f := changedPaths{files: map[string]bool{}, shrunk: map[string]bool{}}
	note := func(file string, added, deleted bool) {
		f.files[file] = true
		if added {
			f.added = append(f.added, file)
		}
		for dir := path.Dir(file); deleted && dir != "."; dir = path.Dir(dir) {
			f.shrunk[dir] = true
		}
	}
	for _, base := range bases {
		difference, err := r.history.Diff(ctx, base, m.tip)
		if err != nil {
			return f, err
		}
		for file, letter := range difference.All() {
			note(file, letter == 'A', letter == 'D')
		}
	}
	for _, file := range slices.Sorted(maps.Keys(m.files)) {
		note(file, m.files[file].Mode != "", m.files[file].Mode == "")
	}
	return f, nil
}

// against returns the files that the other side has changed too, and those
// added in a folder that it may have made a file of, or moved.
func (f changedPaths) against(other changedPaths) []string {
	var paths []string
	for file := range f.files {
		if other.files[file] {
			paths = append(paths, file)
		}
	}
	for _, file := range f.added {
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			if other.files[dir] || other.shrunk[dir] && len(other.added) > 0 {
				paths = append(paths, file)
				break
			}
		}
	}
	return paths
}
