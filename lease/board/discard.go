package board

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
)

// Discard guards a git command that would wipe out, or carry off, the
// uncommitted changes to some files. It is stopped by a file that another agent
// holds and works on in that checkout, or that another live session wrote last.
func (b *Board) Discard(ctx context.Context, files ...string) (Verdict, error) {
	writes := make([]Write, len(files))
	for i, file := range files {
		writes[i] = Write{Path: file, Entry: true}
	}
	edits, err := b.sort(ctx, writes)
	if err != nil || len(edits) == 0 || b.settings.Guard == Off {
		return Verdict{}, err
	}
	v, err := b.read(ctx)
	if err != nil {
		return Verdict{}, err
	}
	var verdict Verdict
	for _, e := range edits {
		// Undoing a change to what is held elsewhere harms no one.
		held := slices.DeleteFunc(v.Obstacles(v.actor.In(e.place), e.patterns(), v.now), func(c lease.Conflict) bool {
			return c.Holder.Worktree != e.repo.Root
		})
		verdict.Conflicts = append(verdict.Conflicts, held...)
		for _, t := range e.targets {
			author := b.signature(e, t).author(t)
			name, live := v.SessionName(author)
			if live && name != v.actor.Name && author != v.actor.Session && !b.settings.exempts(t.path) &&
				!slices.ContainsFunc(held, func(c lease.Conflict) bool { return c.Pattern == t.pattern.String() }) {
				verdict.Unmerged = append(verdict.Unmerged, lease.Unmerged{
					Path: t.path, Agent: name, Worktree: e.repo.Root, Branch: e.place.Branch, State: lease.Uncommitted,
				})
			}
		}
	}
	if verdict = b.judge(v.actor, verdict); verdict.Blocked {
		b.journalDenial(ctx, slices.Concat(verdict.Conflicts, asConflicts(verdict.Unmerged)))
	}
	return verdict, nil
}
