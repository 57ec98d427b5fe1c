package board

import (
	"context"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/budget"
)

// ErrOutOfTime is in the error or the warning of a call that has left something
// undone because of [WithBudget].
var ErrOutOfTime = budget.ErrSpent

// WithBudget returns a context for a hook that should be over a length of time after
// its start. Unlike a deadline it cuts short only waiting, saving, claiming and advice,
// and never a denial. Advice that is cut short is not taken as told.
func WithBudget(ctx context.Context, start time.Time, length time.Duration) context.Context {
	return budget.With(ctx, start, length)
}
