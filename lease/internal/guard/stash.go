package guard

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/maker"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A StashStep is described by board.StashStep.
type StashStep struct {
	Push           *checkout.Selection
	Written        []string
	Entry          int
	All            bool
	Removes, Named bool
}

// UseStash judges what one command does to the stash, step by step. It is stopped by a step
// that removes another agent's entry. Applying one takes nothing away, and is only
// mentioned if the caller may have meant its own.
func (g *Guard) UseStash(ctx context.Context, repo *gitrepo.Repo, steps []StashStep) (Verdict, error) {
	var applied []lease.Incident
	verdict, err := g.judge(ctx, repo, func(makers maker.Register) ([]lease.Incident, error) {
		entries := makers.Stash(ctx, checkout.OtherIn)
		theirs := func(e maker.StashEntry) bool { return e.Other != "" }
		for _, step := range steps {
			at := step.Entry
			if step.All {
				at = slices.IndexFunc(entries, theirs)
			}
			switch {
			case !slices.ContainsFunc(entries, theirs):
			case step.Push != nil:
				// With nothing to stash there is no new entry, and a pop takes the one before.
				if g.makesEntry(ctx, repo, step) {
					entries = slices.Insert(entries, 0, maker.StashEntry{Caller: true})
				}
			case at >= len(entries):
			case theirs(entries[at]) && step.Removes:
				return []lease.Incident{stashIncident(lease.TakesStash, entries, at)}, nil
			case theirs(entries[at]) && !step.Named:
				applied = append(applied, stashIncident(lease.AppliedStash, entries, at))
			case step.Removes:
				entries = slices.Delete(entries, at, at+1)
			}
		}
		return nil, nil
	})
	if verdict.clear() {
		verdict.Incidents = applied
	}
	return verdict, err
}

// makesEntry reports whether a push will find changes: those that are there now, or that
// its own command makes first.
func (g *Guard) makesEntry(ctx context.Context, repo *gitrepo.Repo, step StashStep) bool {
	if files, err := step.Push.Files(ctx, repo); err != nil || len(files) > 0 {
		return true
	}
	if len(step.Written) == 0 || !step.Push.Unstaged {
		return false
	}
	query := gitrepo.FileQuery{Dir: step.Push.Dir, Pathspecs: step.Push.Pathspecs, Tracked: true}
	whole := len(query.Pathspecs) == 0
	if whole {
		query.Dir = repo.Root
	}
	tracked, _ := repo.Files(ctx, query)
	return slices.ContainsFunc(step.Written, func(path string) bool {
		f, _, _ := g.State.Paths.File(path, true)
		if f.Worktree != repo.Worktree {
			return false
		}
		ignored, _ := repo.Ignored(ctx, f.Path)
		return slices.Contains(tracked, f.Path) || whole && step.Push.Untracked && !ignored
	})
}

func stashIncident(kind lease.IncidentKind, entries []maker.StashEntry, at int) lease.Incident {
	i := lease.Incident{Kind: kind, Agent: entries[at].Other, Subject: fmt.Sprintf("stash@{%d}", at)}
	if own := slices.IndexFunc(entries, func(e maker.StashEntry) bool { return e.Caller }); own >= 0 {
		i.Instead = fmt.Sprintf("stash@{%d}", own)
	}
	return i
}
