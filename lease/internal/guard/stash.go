package guard

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A StashStep is described by board.StashStep.
type StashStep struct {
	Push           *checkout.Selection
	Entry          int
	All            bool
	Removes, Named bool
}

// UseStash judges what one command does to the stash, step by step. It is stopped by a step
// that removes another agent's entry. Applying one takes nothing away, and only draws a
// notice if the caller may have meant its own.
func (g *Guard) UseStash(ctx context.Context, repo *gitrepo.Repo, steps []StashStep) (Verdict, error) {
	return g.judge(ctx, repo, func(v *state.View, t *checkout.Tracker) (verdict Verdict, _ error) {
		entries := t.Stash(ctx)
		theirs := func(e checkout.StashEntry) bool { return e.Other != "" }
		for _, step := range steps {
			at := step.Entry
			if step.All {
				at = slices.IndexFunc(entries, theirs)
			}
			switch {
			case !slices.ContainsFunc(entries, theirs):
			case step.Push != nil:
				// With nothing to stash there is no new entry, and a pop takes the one before.
				if files, err := step.Push.Files(ctx, repo); err != nil || len(files) > 0 {
					entries = slices.Insert(entries, 0, checkout.StashEntry{Caller: true})
				}
			case at >= len(entries):
			case theirs(entries[at]) && step.Removes:
				verdict.Incidents = append(verdict.Incidents, stashIncident(lease.TakesStash, entries, at))
				return verdict, nil
			case theirs(entries[at]) && !step.Named:
				checkout.Tell(g.State, v.Actor, stashIncident(lease.AppliedStash, entries, at))
			case step.Removes:
				entries = slices.Delete(entries, at, at+1)
			}
		}
		return verdict, nil
	})
}

func stashIncident(kind lease.IncidentKind, entries []checkout.StashEntry, at int) lease.Incident {
	i := lease.Incident{Kind: kind, Agent: entries[at].Other, Subject: fmt.Sprintf("stash@{%d}", at)}
	if own := slices.IndexFunc(entries, func(e checkout.StashEntry) bool { return e.Caller }); own >= 0 {
		i.Instead = fmt.Sprintf("stash@{%d}", own)
	}
	return i
}
