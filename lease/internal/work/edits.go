package work

import (
	"context"
	"maps"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/git"
)

// An edit is the net change that a side has made to one file.
type edit struct {
	path string
	side *side
	fork string // the commit that the side's own work starts from

	base, tip, now git.Version // at fork, as committed, and as in the worktree

	own    []git.Step // the side's commits to the file
	theirs []git.Step // what the side that it is compared with has done since they parted
}

// edits returns what a side has done within sc that is not in the history of
// known, sorted by path.
func (r *reader) edits(ctx context.Context, s *side, known []string, sc scope) ([]edit, error) {
	fork, related, err := r.history.ForkPoint(ctx, s.tip, known)
	if !related {
		return nil, err
	}
	files, err := r.uncommitted(ctx, s, sc)
	if err != nil {
		return nil, err
	}
	return r.editsSince(ctx, s, fork, sc, files)
}

// editsSince is edits, given the fork point and the uncommitted files.
func (r *reader) editsSince(ctx context.Context, s *side, fork string, sc scope, files map[string]git.Version) ([]edit, error) {
	if err := git.Hash(ctx, s.repo, files); err != nil {
		return nil, err
	}
	// A worktree's files have been looked up already. Trunk's are asked about
	// before every edit, and the cache answers for them without running git.
	paths := slices.Collect(maps.Keys(sc.files))
	if sc.glob != nil || s.repo == nil {
		difference, err := r.history.Diff(ctx, fork, s.tip)
		if err != nil {
			return nil, err
		}
		paths = slices.AppendSeq(sc.pick(difference), maps.Keys(files))
	}
	slices.Sort(paths)

	var edits []edit
	for _, path := range slices.Compact(paths) {
		e := edit{path: path, side: s, fork: fork}
		var err error
		if e.base, err = r.objects.Lookup(ctx, fork, path); err != nil {
			return nil, err
		}
		if e.tip, err = r.objects.Lookup(ctx, s.tip, path); err != nil {
			return nil, err
		}
		var dirty bool
		if e.now, dirty = files[path]; !dirty {
			e.now = e.tip
		}
		if e.now != e.base {
			edits = append(edits, e)
		}
	}
	return edits, nil
}

// addHistory fills in both sides' steps for the edits of one side.
func (r *reader) addHistory(ctx context.Context, edits []edit, known []string) error {
	if len(edits) == 0 {
		return nil
	}
	s, fork := edits[0].side, edits[0].fork
	var paths, committed []string
	newNames := map[string][]string{}
	for _, e := range edits {
		paths = append(paths, e.path)
		if e.tip != e.base {
			committed = append(committed, e.path)
		}
		names, err := r.newNames(ctx, e, known)
		if err != nil {
			return err
		}
		newNames[e.path], paths = names, append(paths, names...)
	}
	own, err := r.history.Steps(ctx, tips(s), known, committed)
	if err != nil {
		return err
	}
	// A side that has merged two known branches starts from one of them, and
	// its edits then take in the other's. Stopping at the fork finds those too.
	theirs, err := r.history.Steps(ctx, known, tips(&side{tip: fork}), paths)
	for i := range edits {
		e := &edits[i]
		e.own, e.theirs = own[e.path], slices.Clip(theirs[e.path])
		for _, name := range newNames[e.path] {
			e.theirs = append(e.theirs, theirs[name]...)
		}
	}
	return err
}

// newNames returns where the known commits have moved an edited file, since
// that is where a merge would put the edit.
func (r *reader) newNames(ctx context.Context, e edit, known []string) ([]string, error) {
	if !e.base.Exists() || !e.now.Exists() {
		return nil, nil
	}
	var names []string
	for _, commit := range known {
		file, err := r.objects.Lookup(ctx, commit, e.path)
		if err != nil {
			return nil, err
		}
		if !file.Exists() {
			if name, ok := r.history.Renames(ctx, e.fork, commit)[e.path]; ok {
				names = append(names, name)
			}
		}
	}
	return names, nil
}

// addUncommitted counts this worktree's uncommitted changes among the other side's steps.
func (c *comparer) addUncommitted(ctx context.Context, edits []edit) error {
	var paths []string
	for _, e := range edits {
		paths = append(paths, e.path)
	}
	ours, err := c.edits(ctx, c.here, tips(c.here), only(paths))
	if len(ours) == 0 {
		return err
	}
	// A squash that is only staged may have been edited over since.
	index, err := git.Staged(ctx, c.Repo, paths)
	byPath := map[string][]git.Step{}
	for _, e := range ours {
		c.locate(e)
		byPath[e.path] = []git.Step{{From: e.tip, To: e.now}}
		if file, ok := index[e.path]; ok && file != e.tip {
			byPath[e.path] = append(byPath[e.path], git.Step{From: e.tip, To: file})
		}
	}
	for i, e := range edits {
		edits[i].theirs = slices.Concat(e.theirs, byPath[e.path])
	}
	return err
}
