package board

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/checkout"
)

// grouped is some writes, and the edits that they come to.
type grouped struct {
	writes []Write
	edits  []checkout.Edit
}

// manyWrites is how many take long enough to sort that the result is worth keeping.
const manyWrites = 100

// edits sorts writes by worktree. A hook asks several things about the same writes at one
// moment, so its board sorts many only once. The edits must not be changed.
func (b *Board) edits(ctx context.Context, writes []Write) ([]checkout.Edit, error) {
	if last := b.lastGrouped.Load(); last != nil && slices.Equal(last.writes, writes) {
		return last.edits, nil
	}
	all := make([]checkout.Write, len(writes))
	for i, w := range writes {
		all[i] = checkout.Write(w)
	}
	edits, err := checkout.GroupByWorktree(ctx, b.state, all)
	if edits = slices.Clip(edits); err == nil && b.opts.Hook && len(writes) > manyWrites {
		b.lastGrouped.Store(&grouped{slices.Clone(writes), edits})
	}
	return edits, err
}
