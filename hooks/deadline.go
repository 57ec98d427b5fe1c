package hooks

import (
	"context"
	"fmt"
	"time"

	"github.com/git-dibs/git-dibs/lease/board"
)

// Most of what a hook does has dibs.hookTimeout. These are for what a user would
// rather wait for. Clients end a hook after 15 seconds, and nothing is said then.
const (
	// longest is for work that nothing can make up for: a denial, and saving before
	// a discard or at the end of a turn.
	longest = 12 * time.Second
	// lastLook is for the look at a whole worktree when a turn ends, which makes up for
	// what earlier hooks left out. It leaves time to save.
	lastLook = 8 * time.Second
)

// timeout returns a budget, which is dibs.hookTimeout unless that is less than atLeast.
func (r *run) timeout(atLeast time.Duration) time.Duration {
	if len(r.boards) == 0 {
		return longest
	}
	return max(r.boards[0].Settings().HookTimeout, atLeast)
}

// budgeted returns ctx with a budget that counts from the start of the hook.
func (r *run) budgeted(ctx context.Context, atLeast time.Duration) context.Context {
	return board.WithBudget(ctx, r.start, r.timeout(atLeast))
}

// inTime runs a hook's job with its budget, and ends even its denials in the end.
func (r *run) inTime(ctx context.Context, job func(context.Context) error) error {
	timed, cancel := context.WithDeadline(r.budgeted(ctx, 0), r.start.Add(r.timeout(longest)))
	defer cancel()
	err := job(timed)
	if timed.Err() != nil && ctx.Err() == nil { // any answer may be that of a git which was killed
		return fmt.Errorf("%w before it had checked what is about to change", board.ErrOutOfTime)
	}
	return err
}
