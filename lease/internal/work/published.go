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
		if len(w.Paths) == 0 || !f.Lacks(ctx, w) {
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

// Lacks reports whether another machine's work has neither arrived here nor landed.
func (f *Finder) Lacks(ctx context.Context, w ledger.Work) bool {
	if has, _ := f.Has(ctx, Recorded{Work: w}); has {
		return false
	}
	landed, _ := f.Landed(ctx, Recorded{Work: w})
	return !landed
}

// Fetched reports whether another machine's work is all on a branch that has been fetched.
func (f *Finder) Fetched(ctx context.Context, v *state.View, w ledger.Work) bool {
	c, err := f.openFor(ctx, Recorded{Work: w})
	if err != nil {
		return false
	}
	defer c.close()
	tip, _ := f.Repo.Resolve(ctx, remotePrefix+sharedThrough(v)+"/"+w.Branch)
	return tip != "" && !slices.ContainsFunc(w.Paths, func(path string) bool {
		file, err := c.objects.Lookup(ctx, tip, path)
		return err != nil || file.ID != w.Traces[path].Blob
	})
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
