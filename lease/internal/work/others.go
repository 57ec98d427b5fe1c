package work

import (
	"context"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/lines"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// published returns the work within set that other machines have told of, while it
// has neither arrived here nor landed. Once it has landed, it is a change on trunk.
func (f *Finder) published(ctx context.Context, v *state.View, set *pattern.Set) (found []lease.Unmerged) {
	listed := map[lease.Unmerged]bool{}
	for _, p := range v.PublishedByOthers(set) {
		w := p.Work.Only(slices.DeleteFunc(slices.Clone(p.Work.Paths), func(path string) bool { return !set.Match(path) || f.exempt(path) }))
		if len(w.Paths) == 0 || !f.lacks(ctx, w) {
			continue
		}
		u := lease.Unmerged{Agent: p.Agent, Worktree: p.Worktree, Branch: w.Branch, State: w.State()}
		switch fetch := "git fetch -- " + prose.Arg(sharedThrough(v)); {
		case w.Landing != "":
			u.Command = fetch
		case !w.Dirty && w.Branch != "":
			u.Command = fetch + " " + prose.Arg(localPrefix+w.Branch)
		}
		for _, u.Path = range w.Paths {
			if u.Lines = describeTrace(w.Traces[u.Path]); !listed[u] {
				found, listed[u] = append(found, u), true
			}
		}
	}
	return found
}

// lacks reports whether another machine's work has neither arrived here nor landed.
func (f *Finder) lacks(ctx context.Context, w ledger.Work) bool {
	if has, _ := f.Has(ctx, Recorded{Work: w}); has {
		return false
	}
	landed, _ := f.Landed(ctx, Recorded{Work: w})
	return !landed
}

// Comparable reports whether another machine's change to a file is best judged by its outline.
// It is not if its branch has been fetched with that change, since git's own merge says more.
// Nor is it if the two branches share commits that changed the file, since both outlines have those.
func (f *Finder) Comparable(ctx context.Context, v *state.View, w ledger.Work, path string) bool {
	w = w.Only([]string{path})
	c, err := f.openFor(ctx, Recorded{Work: w})
	if err != nil {
		return false
	}
	defer c.close()
	at := func(commit string) string {
		file, _ := c.objects.Lookup(ctx, commit, path)
		return file.ID
	}
	tip := f.fetchedTip(ctx, v, w.Branch)
	if tip != "" && at(tip) == w.Traces[path].Blob {
		return false
	}
	if w.Commit != "" && c.objects.HasCommit(ctx, w.Commit) {
		tip = w.Commit
	}
	if shared, _ := c.history.MergeBase(ctx, tip, tips(c.here)); shared != "" {
		if fork, _ := c.history.MergeBase(ctx, shared, tips(c.destinations(w.Branch)...)); at(fork) != at(shared) {
			return false
		}
	}
	return f.lacks(ctx, w)
}

// fetchedTip returns where a branch of the shared remote was at the last fetch, or "".
func (f *Finder) fetchedTip(ctx context.Context, v *state.View, branch string) string {
	tip, _ := f.Repo.Resolve(ctx, remotePrefix+sharedThrough(v)+"/"+branch)
	return tip
}

// sharedThrough returns the remote's name.
func sharedThrough(v *state.View) string {
	return v.Target()[:max(0, strings.LastIndexByte(v.Target(), ' '))]
}

// describeTrace returns what [Change.Lines] would be, or "" if the lines were not published.
func describeTrace(t ledger.Trace) string {
	switch {
	case !t.Outlined():
		return ""
	case t.Blob == "":
		return "deleted"
	case t.Base == "":
		return "new file"
	case t.Mode == git.ModeSubmodule:
		return "submodule"
	case t.Lines.IsWhole():
		return "binary"
	}
	return lines.Format(t.Lines.Ranges())
}
