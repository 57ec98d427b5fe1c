package board

import (
	"context"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/lessons"
)

// Advice is what an agent should know about files that it edits.
type Advice struct {
	Unmerged []lease.Unmerged
	Lessons  []lessons.Lesson // without their bodies
}

// Advise returns what the session has not yet been told about files that
// [Board.Edit] let it write. It looks once for each file and lease.
func (b *Board) Advise(ctx context.Context, writes ...Write) (Advice, error) {
	edits, err := b.sort(ctx, writes)
	if err != nil || len(edits) == 0 || b.settings.Guard == Off {
		return Advice{}, err
	}
	v, err := b.read(ctx)
	if err != nil {
		return Advice{}, err
	}
	var advice Advice
	var all []pattern.Pattern
	for _, e := range edits {
		var files []pattern.Pattern
		for _, t := range e.targets {
			if !b.memory.first(adviceKey(v, e, t)...) {
				continue
			}
			if all = append(all, t.pattern); !b.overlooked(ctx, e.repo, t.path) {
				files = append(files, t.pattern)
			}
		}
		if len(files) > 0 {
			advice.Unmerged = append(advice.Unmerged, b.untold(v.actor, b.unmerged(ctx, e.repo, files))...)
		}
	}
	if len(all) > 0 {
		advice.Lessons = b.lessonsAbout(v.actor, all)
	}
	return advice, nil
}

// adviceKey is what is remembered once a file has been looked into.
func adviceKey(v *view, e edit, t target) []string {
	under := v.Covering(v.actor.In(e.place), t.pattern)
	return []string{"advised", listener(v.actor), e.place.Checkout, under, t.pattern.Key()}
}
