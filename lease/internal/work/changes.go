package work

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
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
	// "deleted", "binary", "file mode", "submodule" and, if the contents were not compared, "changed".
	Lines string
	// Command merges a change that is on trunk, and shows any other. It is quoted for a shell.
	Command string
}

// Changes returns the changes to the given paths that this worktree lacks,
// sorted by path. A change that several places have is reported for trunk if
// it is there, and else for the worktree that made it.
func (f *Finder) Changes(ctx context.Context, patterns []pattern.Pattern) ([]Change, error) {
	sc := newScope(patterns).without(f.exempt)
	if sc.empty() {
		return nil, nil
	}
	r, err := f.open(ctx)
	if err != nil {
		return nil, err
	}
	defer r.close()

	sources, err := r.sources(ctx, sc)
	if err != nil {
		return nil, err
	}
	var serial sync.Mutex
	ignoredAmong := func(paths []string) map[string]bool {
		serial.Lock()
		defer serial.Unlock()
		return git.IgnoredAmong(ctx, r.Repo, paths)
	}
	found, err := inParallel(sources, func(src source) ([]edit, error) { return r.gather(ctx, src, ignoredAmong) })
	edits := slices.Concat(found...)
	if err != nil || len(edits) == 0 {
		return nil, err
	}
	c := r.comparer()
	if err := c.addUncommitted(ctx, edits); err != nil {
		return nil, err
	}
	byPath := map[string][]edit{}
	for _, e := range edits {
		byPath[e.path] = append(byPath[e.path], e)
	}
	var changes []Change
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		for _, change := range c.report(ctx, byPath[path]) {
			if !sc.has(path) { // then it was found under a name that it no longer has here
				change.Path = cmp.Or(r.history.Renames(ctx, byPath[path][0].fork, r.here.tip)[path], path)
			}
			changes = append(changes, change)
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	return changes, ctx.Err()
}

// A source is a side to search for changes.
type source struct {
	*side
	known []string // commits that this worktree has, or that another source answers for
	scope scope
}

// sources returns the trunks, then the worktrees that differ from this one within sc.
func (r *reader) sources(ctx context.Context, sc scope) ([]source, error) {
	trunks, err := r.leadingTrunks(ctx)
	if err != nil {
		return nil, err
	}
	var sources []source
	known := []*side{r.here}
	for _, trunk := range trunks {
		_, related, err := r.history.ForkPoint(ctx, trunk.tip, tips(r.here))
		if err != nil {
			return nil, err
		}
		if related {
			sources = append(sources, source{trunk, tips(known...), sc})
			known = append(known, trunk)
		}
	}
	worktrees, err := r.Repo.Worktrees()
	if err != nil {
		return nil, err
	}
	same := r.sameOnDisk()
	for _, w := range worktrees {
		if r.isHere(w) {
			continue
		}
		differing := sc.without(func(path string) bool { return same(w, path) })
		if differing.empty() || r.paused(w) || memo.AreRivals(r.Repo.Worktree, w) {
			continue
		}
		// A worktree that is being added or removed has no HEAD to read.
		if s, err := visit(ctx, r.Repo.In(w)); err == nil {
			sources = append(sources, source{s, tips(known...), differing})
		}
	}
	return sources, nil
}

// sameOnDisk returns a test of whether a file in a worktree is as it is here.
// That settles most questions without git.
func (r *reader) sameOnDisk() func(w gitrepo.Worktree, path string) bool {
	ours := map[string]*git.DiskFile{}
	return func(w gitrepo.Worktree, path string) bool {
		our, read := ours[path]
		if !read && r.here.repo != nil {
			if file, ok := git.ReadDisk(r.Repo.Root, path); ok && (file.Mode != "" || !git.Sparse(r.Repo.Worktree)) {
				our = &file
			}
			ours[path] = our
		}
		if our == nil {
			return false
		}
		file, ok := git.ReadDisk(w.Root, path)
		return ok && file == *our && (file.Mode != "" || !git.Sparse(w))
	}
}

// gather returns those edits of a source that this worktree may lack, with their history.
func (r *reader) gather(ctx context.Context, src source, ignoredAmong func([]string) map[string]bool) (edits []edit, err error) {
	defer func() {
		if err != nil && vanished(src.side) {
			edits, err = nil, nil
		}
	}()
	fork, related, err := r.history.ForkPoint(ctx, src.tip, src.known)
	if !related || src.trunk && fork == src.tip {
		return nil, err
	}
	sc := src.scope.withFormerNames(r.history.Renames(ctx, fork, r.here.tip))
	all, err := r.edits(ctx, src.side, src.known, sc)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, e := range all {
		ours, err := r.objects.Lookup(ctx, r.here.tip, e.path)
		if err != nil {
			return nil, err
		}
		if (ours != e.now || !src.scope.has(e.path)) && !r.exempt(e.path) {
			edits, paths = append(edits, e), append(paths, e.path)
		}
	}
	ignored := ignoredAmong(paths)
	if edits = slices.DeleteFunc(edits, func(e edit) bool { return ignored[e.path] }); len(edits) == 0 {
		return nil, nil
	}
	if dormant, err := r.dormant(ctx, src.side); dormant || err != nil {
		return nil, err
	}
	return edits, r.addHistory(ctx, edits, src.known)
}

// vanished reports whether a worktree was removed while it was being read.
func vanished(s *side) bool {
	if s.repo == nil {
		return false
	}
	_, rootErr := os.Lstat(s.repo.Root)
	_, gitErr := os.Lstat(s.repo.GitDir)
	return rootErr != nil || gitErr != nil
}

func (f *Finder) exempt(path string) bool { return f.Exempt != nil && f.Exempt(path) }

// report describes those edits to one file that have not arrived here. Each that is reported counts as known
// to those after it, so that no change is told twice. One member speaks for a group of rivals.
func (c *comparer) report(ctx context.Context, edits []edit) []Change {
	c.makersFirst(ctx, edits)
	var changes []Change
	var told []git.Step
	for _, e := range edits {
		if slices.ContainsFunc(changes, func(earlier Change) bool { return memo.AreRivals(earlier.Worktree, e.side.worktree()) }) {
			continue
		}
		e.theirs = slices.Concat(e.theirs, told)
		if from, ok := c.notArrivedSince(ctx, e); ok {
			changes = append(changes, c.describe(ctx, e, from))
			if !e.side.trunk { // the other edits know trunk's steps already
				told = append(append(told, e.own...), git.Step{From: e.tip, To: e.now}, git.Step{From: e.base, To: e.now})
			}
		}
	}
	return changes
}

// makersFirst puts the worktree that made a commit before those that have merged it
// or built on it, so that the change is reported in its maker's name.
func (c *comparer) makersFirst(ctx context.Context, edits []edit) {
	seenIn := map[string]int{}
	for _, e := range edits {
		for _, s := range e.own {
			seenIn[s.Commit]++
		}
	}
	rank := map[*side]int{}
	for _, e := range edits {
		shared := slices.IndexFunc(e.own, func(s git.Step) bool { return seenIn[s.Commit] > 1 })
		switch {
		case e.side.trunk:
			rank[e.side] = 0
		case len(e.own) > 0 && (shared < 0 || c.madeIn(ctx, e.side, e.own[shared].Commit)):
			rank[e.side] = 1
		default:
			rank[e.side] = 2
		}
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(rank[a.side], rank[b.side]) })
}

// A making is a commit, and a side that may have made it.
type making struct {
	side   *side
	commit string
}

func (c *comparer) madeIn(ctx context.Context, s *side, commit string) bool {
	made, known := c.made[making{s, commit}]
	if !known {
		made = git.MadeIn(ctx, s.repo, commit)
		c.made[making{s, commit}] = made
	}
	return made
}
