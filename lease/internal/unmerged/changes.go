package unmerged

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Change is someone else's change to a file, which this worktree lacks.
type Change struct {
	Path      string
	Worktree  gitrepo.Worktree // zero if the change is on trunk
	Trunk     bool             // it is already on trunk
	Branch    string           // "" for a detached HEAD
	Committed bool             // all of it is
	Author    string           // of the newest commit of it, if there is one
	// Lines is like "12-30, 41", numbered as in the changed file, or else one of "new file",
	// "deleted", "binary", "file mode", "submodule" and, if the contents cannot be had, "changed".
	Lines string
	// Command merges a change that is on trunk, and shows any other. It is quoted for a shell.
	Command string
}

// Changes returns the changes to the given paths that this worktree lacks,
// sorted by path. A change that several places have is reported for trunk if
// it is there, and else for the worktree that made it.
func (s *Survey) Changes(ctx context.Context, patterns []pattern.Pattern) ([]Change, error) {
	sc := newScope(patterns).without(s.exempt)
	if sc.empty() {
		return nil, nil
	}
	v, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()

	sources, err := v.sources(ctx, sc)
	if err != nil {
		return nil, err
	}
	var serial sync.Mutex
	quiet := func(path string) bool {
		serial.Lock()
		defer serial.Unlock()
		return v.quiet(ctx, path)
	}
	found, err := inParallel(sources, func(src source) ([]edit, error) { return v.gather(ctx, src, quiet) })
	edits := slices.Concat(found...)
	if err != nil || len(edits) == 0 {
		return nil, err
	}
	j := v.judge()
	if err := j.addUncommitted(ctx, edits); err != nil {
		return nil, err
	}
	byPath := map[string][]edit{}
	for _, e := range edits {
		byPath[e.path] = append(byPath[e.path], e)
	}
	var changes []Change
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		for _, c := range j.report(ctx, byPath[path]) {
			if !sc.has(path) { // then it was found under a name that it no longer has here
				c.Path = cmp.Or(v.renames(ctx, byPath[path][0].fork, v.here.tip)[path], path)
			}
			changes = append(changes, c)
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	return changes, ctx.Err()
}

// A source is a site to search for changes.
type source struct {
	*site
	known []string // commits that this worktree has, or that another source answers for
	scope scope
}

// sources returns the trunks, then the worktrees that differ from this one within sc.
func (v *view) sources(ctx context.Context, sc scope) ([]source, error) {
	trunks, err := v.leadingTrunks(ctx)
	if err != nil {
		return nil, err
	}
	var sources []source
	known := []*site{v.here}
	for _, trunk := range trunks {
		_, related, err := v.forkPoint(ctx, trunk.tip, tips(v.here))
		if err != nil {
			return nil, err
		}
		if related {
			sources = append(sources, source{trunk, tips(known...), sc})
			known = append(known, trunk)
		}
	}
	worktrees, err := v.Repo.Worktrees()
	if err != nil {
		return nil, err
	}
	same := v.sameOnDisk()
	for _, w := range worktrees {
		if v.isHere(w) {
			continue
		}
		differing := sc.without(func(path string) bool { return same(w, path) })
		if differing.empty() || v.paused(w) {
			continue
		}
		// A worktree that is being added or removed has no HEAD to read.
		if s, err := visit(ctx, v.Repo.In(w)); err == nil {
			sources = append(sources, source{s, tips(known...), differing})
		}
	}
	return sources, nil
}

// sameOnDisk returns a test of whether a file in a worktree is as it is here.
// That settles most questions without git.
func (v *view) sameOnDisk() func(w gitrepo.Worktree, path string) bool {
	ours := map[string]*diskFile{}
	return func(w gitrepo.Worktree, path string) bool {
		our, read := ours[path]
		if !read && v.here.repo != nil {
			if file, ok := readDisk(v.Repo.Root, path); ok && (file.mode != "" || !sparse(v.Repo.Worktree)) {
				our = &file
			}
			ours[path] = our
		}
		if our == nil {
			return false
		}
		file, ok := readDisk(w.Root, path)
		return ok && file == *our && (file.mode != "" || !sparse(w))
	}
}

// gather returns the edits of a source that are worth judging, with their history.
func (v *view) gather(ctx context.Context, src source, quiet func(path string) bool) (edits []edit, err error) {
	defer func() {
		if err != nil && vanished(src.site) {
			edits, err = nil, nil
		}
	}()
	fork, related, err := v.forkPoint(ctx, src.tip, src.known)
	if !related || src.trunk && fork == src.tip {
		return nil, err
	}
	sc := src.scope.withFormerNames(v.renames(ctx, fork, v.here.tip))
	all, err := v.edits(ctx, src.site, src.known, sc)
	if err != nil {
		return nil, err
	}
	for _, e := range all {
		ours, err := v.objects.lookup(ctx, v.here.tip, e.path)
		if err != nil {
			return nil, err
		}
		if (ours != e.now || !src.scope.has(e.path)) && !quiet(e.path) {
			edits = append(edits, e)
		}
	}
	if len(edits) == 0 {
		return nil, nil
	}
	if dormant, err := v.dormant(ctx, src.site); dormant || err != nil {
		return nil, err
	}
	return edits, v.addHistory(ctx, edits, src.known)
}

// vanished reports whether a worktree was removed while it was being read.
func vanished(s *site) bool {
	if s.repo == nil {
		return false
	}
	_, rootErr := os.Lstat(s.repo.Root)
	_, gitErr := os.Lstat(s.repo.GitDir)
	return rootErr != nil || gitErr != nil
}

func (s *Survey) exempt(path string) bool { return s.Exempt != nil && s.Exempt(path) }

func (s *Survey) quiet(ctx context.Context, path string) bool {
	if s.exempt(path) {
		return true
	}
	ignored, _ := s.Repo.Ignored(ctx, path) // in doubt, warn
	return ignored
}

// report judges the edits to one file. Each that is reported counts as known
// to those after it, so that no change is told twice.
func (j *judge) report(ctx context.Context, edits []edit) []Change {
	j.makersFirst(ctx, edits)
	var changes []Change
	var told []step
	for _, e := range edits {
		e.theirs = slices.Concat(e.theirs, told)
		if from, ok := j.outstanding(ctx, e); ok {
			changes = append(changes, j.describe(ctx, e, from))
			if !e.site.trunk { // whose steps the others have already
				told = append(append(told, e.own...), step{from: e.tip, to: e.now}, step{from: e.base, to: e.now})
			}
		}
	}
	return changes
}

// makersFirst puts a worktree before those that have merged its commits or built on them.
func (j *judge) makersFirst(ctx context.Context, edits []edit) {
	holders := map[string]int{}
	for _, e := range edits {
		for _, s := range e.own {
			holders[s.commit]++
		}
	}
	rank := map[*site]int{}
	for _, e := range edits {
		shared := slices.IndexFunc(e.own, func(s step) bool { return holders[s.commit] > 1 })
		switch {
		case e.site.trunk:
			rank[e.site] = 0
		case len(e.own) > 0 && (shared < 0 || j.made(ctx, e.site, e.own[shared].commit)):
			rank[e.site] = 1
		default:
			rank[e.site] = 2
		}
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(rank[a.site], rank[b.site]) })
}
