package unmerged

import (
	"context"
	"maps"
	"slices"
)

// An edit is the net change that a site has made to one file.
type edit struct {
	path string
	site *site
	fork string // the commit that the site's own work starts from

	base, tip, now version // at fork, as committed, and as in the worktree

	own    []step // the site's commits to the file
	theirs []step // what the side that it is compared with has done since they parted
}

// edits returns what a site has done within sc that is not in the history of
// known, sorted by path.
func (v *view) edits(ctx context.Context, s *site, known []string, sc scope) ([]edit, error) {
	fork, related, err := v.forkPoint(ctx, s.tip, known)
	if !related {
		return nil, err
	}
	files, err := v.uncommitted(ctx, s, sc)
	if err != nil {
		return nil, err
	}
	return v.editsSince(ctx, s, fork, sc, files)
}

// editsSince is edits, given the fork point and the uncommitted files.
func (v *view) editsSince(ctx context.Context, s *site, fork string, sc scope, files map[string]version) ([]edit, error) {
	if err := hashFiles(ctx, s.repo, files, nil); err != nil {
		return nil, err
	}
	// A worktree's files have been looked up already. Trunk's are asked about
	// before every edit, and the cache answers for them without running git.
	paths := slices.Collect(maps.Keys(sc.files))
	if sc.glob != nil || s.repo == nil {
		difference, err := v.difference(ctx, fork, s.tip)
		if err != nil {
			return nil, err
		}
		paths = slices.AppendSeq(sc.pick(difference), maps.Keys(files))
	}
	slices.Sort(paths)

	var edits []edit
	for _, path := range slices.Compact(paths) {
		e := edit{path: path, site: s, fork: fork}
		var err error
		if e.base, err = v.objects.lookup(ctx, fork, path); err != nil {
			return nil, err
		}
		if e.tip, err = v.objects.lookup(ctx, s.tip, path); err != nil {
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

// addHistory fills in both sides' steps for the edits of one site.
func (v *view) addHistory(ctx context.Context, edits []edit, known []string) error {
	if len(edits) == 0 {
		return nil
	}
	s, fork := edits[0].site, edits[0].fork
	var paths, committed []string
	newNames := map[string][]string{}
	for _, e := range edits {
		paths = append(paths, e.path)
		if e.tip != e.base {
			committed = append(committed, e.path)
		}
		names, err := v.newNames(ctx, e, known)
		if err != nil {
			return err
		}
		newNames[e.path], paths = names, append(paths, names...)
	}
	own, err := v.steps(ctx, tips(s), known, committed)
	if err != nil {
		return err
	}
	// A site that has merged two known branches starts from one of them, and
	// its edits then take in the other's. Stopping at the fork finds those too.
	theirs, err := v.steps(ctx, known, tips(&site{tip: fork}), paths)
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
func (v *view) newNames(ctx context.Context, e edit, known []string) ([]string, error) {
	if !e.base.exists() || !e.now.exists() {
		return nil, nil
	}
	var names []string
	for _, commit := range known {
		file, err := v.objects.lookup(ctx, commit, e.path)
		if err != nil {
			return nil, err
		}
		if !file.exists() {
			if name, ok := v.renames(ctx, e.fork, commit)[e.path]; ok {
				names = append(names, name)
			}
		}
	}
	return names, nil
}

// addUncommitted counts this worktree's uncommitted changes among the other side's steps.
func (j *judge) addUncommitted(ctx context.Context, edits []edit) error {
	var paths []string
	for _, e := range edits {
		paths = append(paths, e.path)
	}
	ours, err := j.edits(ctx, j.here, tips(j.here), only(paths))
	if len(ours) == 0 {
		return err
	}
	// A squash that is only staged may have been edited over since.
	index, err := staged(ctx, j.Repo, paths)
	byPath := map[string][]step{}
	for _, e := range ours {
		j.notice(e)
		byPath[e.path] = []step{{from: e.tip, to: e.now}}
		if file, ok := index[e.path]; ok && file != e.tip {
			byPath[e.path] = append(byPath[e.path], step{from: e.tip, to: file})
		}
	}
	for i, e := range edits {
		edits[i].theirs = slices.Concat(e.theirs, byPath[e.path])
	}
	return err
}
