package guard

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
)

// Discard judges a command that would wipe out the uncommitted changes to files. It
// is stopped by one that another agent holds there, or another live session wrote last.
func (g *Guard) Discard(ctx context.Context, files []string) (Verdict, error) {
	writes := make([]checkout.Write, len(files))
	for i, file := range files {
		writes[i] = checkout.Write{Path: file, Entry: true}
	}
	edits, v, err := g.read(ctx, writes)
	if v == nil {
		return Verdict{}, err
	}
	var verdict Verdict
	for _, e := range edits {
		held := v.DiscardConflicts(v.Actor.In(e.Place), e.Patterns(), v.Now)
		verdict.Conflicts = append(verdict.Conflicts, held...)
		for _, f := range e.Files {
			writer := e.LastWriter(f)
			name, live := v.SessionName(writer)
			if live && name != v.Actor.Name && writer != v.Actor.Session && !g.Work.Exempt(f.Path) &&
				!slices.ContainsFunc(held, func(c lease.Conflict) bool { return c.Pattern == f.Pattern.String() }) {
				verdict.Unmerged = append(verdict.Unmerged, lease.Unmerged{
					Path: f.Path, Agent: name, Worktree: e.Repo.Root, Branch: e.Place.Branch, State: lease.Uncommitted,
				})
			}
		}
	}
	verdict = g.conclude(v.Actor, verdict)
	g.journal(ctx, verdict)
	return verdict, nil
}
