package hooks

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// incidents takes what the agent has yet to hear of, from each open board. Given some kinds,
// it takes only those.
func (g *guard) incidents(ctx context.Context, only ...lease.IncidentKind) (all []lease.Incident) {
	for _, b := range g.boards {
		g.attempt(func() error {
			found, err := b.Incidents(ctx, only...)
			if b.Settings().Guard != board.Off {
				all = append(all, found...)
			}
			return err
		})
	}
	return all
}

// warnOfIncidents tells of incidents before a tool. A model reads that only once the tool
// has run, so a commit to a branch that a neighbour has switched to is stopped, once.
func (g *guard) warnOfIncidents(ctx context.Context, e effects) {
	incidents := g.incidents(ctx)
	lines := incidentLines(incidents)
	if e.Commits && g.home != nil && g.home.Settings().Guard == board.Block &&
		slices.ContainsFunc(incidents, func(i lease.Incident) bool { return i.Kind == lease.BranchChanged && i.Agent != "" }) {
		const hint = "\nThe command has not run. If you do mean to commit here, run it again."
		g.denial, lines = fit(lines, modelRoom-len(hint))
		g.denial += hint
	}
	g.told = append(g.told, lines...)
}

// incidentLines words all of them, as each is told only once.
func incidentLines(incidents []lease.Incident) (lines []string) {
	for _, i := range incidents {
		what, advice := prose.Incident(i)
		lines = append(lines, "git-dibs notice: "+clip(what, maxLine)+". "+advice)
	}
	return lines
}
