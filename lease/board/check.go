package board

import (
	"cmp"
	"context"
	"fmt"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A Report answers a check.
type Report struct {
	Free      bool             `json:"free"`
	Conflicts []lease.Conflict `json:"conflicts"`
	Unmerged  []lease.Unmerged `json:"unmerged"`
}

// Check reports what would deny a claim of patterns, and who has unmerged
// changes to them. It changes nothing.
func (b *Board) Check(ctx context.Context, patterns ...string) (Report, error) {
	resolved, err := b.resolve(patterns)
	if err != nil {
		return Report{}, err
	}
	return b.check(ctx, resolved)
}

// CheckPaths is [Board.Check] for file names, in which no character is special.
func (b *Board) CheckPaths(ctx context.Context, paths ...string) (Report, error) {
	var patterns []pattern.Pattern
	for _, path := range paths {
		t, ok, err := b.target(Write{Path: path})
		if !ok && err == nil {
			t, ok, err = b.target(Write{Path: path, Entry: true})
		}
		if !ok {
			return Report{}, cmp.Or(err, fmt.Errorf("%s is outside the repository's worktrees", path))
		}
		patterns = append(patterns, t.pattern)
	}
	return b.check(ctx, patterns)
}

func (b *Board) check(ctx context.Context, patterns []pattern.Pattern) (Report, error) {
	if len(patterns) == 0 || b.paused(b.repo.Worktree) {
		return Report{Free: true, Conflicts: []lease.Conflict{}, Unmerged: []lease.Unmerged{}}, nil
	}
	conflicts, err := b.consult(ctx, func(v *view) []lease.Conflict {
		b.settleHolds(ctx, v, patterns)
		return v.Conflicts(v.actor, patterns, "", v.now)
	})
	if err != nil {
		return Report{}, err
	}
	r := Report{Conflicts: conflicts, Unmerged: orEmpty(b.unmerged(ctx, b.repo, patterns))}
	r.Free = len(r.Conflicts) == 0 && (len(r.Unmerged) == 0 || b.settings.Unmerged != Deny)
	return r, nil
}

// consult finds conflicts without writing. It refreshes an old copy of the
// remote first, and any copy before it takes a conflict's word for it.
func (b *Board) consult(ctx context.Context, find func(*view) []lease.Conflict) ([]lease.Conflict, error) {
	asked := b.refresh(ctx, freshFor)
	for {
		v, err := b.read(ctx)
		if err != nil {
			return nil, err
		}
		b.memory.touch(seen, v.actor.Name, v.now)
		if conflicts := find(v); len(conflicts) == 0 || asked || !b.refresh(ctx, 0) {
			return conflicts, nil
		}
		asked = true
	}
}
