package board

import (
	"cmp"
	"context"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/state"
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
	resolved, err := b.state.Paths.Patterns(patterns)
	if err != nil {
		return Report{}, err
	}
	return b.check(ctx, resolved)
}

// CheckPaths is [Board.Check] for file names, in which no character is special.
func (b *Board) CheckPaths(ctx context.Context, paths ...string) (Report, error) {
	patterns, err := b.state.Paths.Files(paths)
	if err != nil {
		return Report{}, err
	}
	return b.check(ctx, patterns)
}

func (b *Board) check(ctx context.Context, patterns []pattern.Pattern) (Report, error) {
	if len(patterns) == 0 || b.state.Paused() {
		return Report{Free: true, Conflicts: []lease.Conflict{}, Unmerged: []lease.Unmerged{}}, nil
	}
	conflicts, v, err := b.conflicts(ctx, patterns)
	if err != nil {
		return Report{}, err
	}
	r := Report{Conflicts: conflicts, Unmerged: orEmpty(b.work.Search(ctx, patterns).Unmerged(ctx, b.state, v))}
	r.Free = len(r.Conflicts) == 0 && (len(r.Unmerged) == 0 || b.settings.Unmerged != Deny)
	return r, nil
}

// AwaitFree returns once no lease or waiter would deny a claim of patterns, or when its
// patience, which may be [Forever], has run out. It claims nothing, and joins no queue.
func (b *Board) AwaitFree(ctx context.Context, patience time.Duration, patterns ...string) error {
	resolved, err := b.state.Paths.Patterns(patterns)
	if err != nil || b.state.Paused() {
		return err
	}
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		untilChange := b.state.Watch(state.LeasesRef)
		conflicts, _, err := b.conflicts(ctx, resolved)
		if err != nil || len(conflicts) == 0 || untilChange(waiting) != nil {
			return cmp.Or(err, context.Cause(ctx))
		}
	}
}

func (b *Board) conflicts(ctx context.Context, patterns []pattern.Pattern) ([]lease.Conflict, *state.View, error) {
	return b.share.Consult(ctx, b.work.WithHolds(b.state, patterns), func(v *state.View) []lease.Conflict {
		return v.Conflicts(v.Actor, patterns, "", v.Now)
	})
}
