// Package budget keeps a hook within its time.
//
// The budget travels in the context, but does not end it: most of what a hook does is
// quick, and would give wrong answers if git were killed under it. A step that may be long,
// and that knows how to stop, asks for a context of its own. Steps run in the order of their
// importance, so the last are the first to go short.
package budget

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/memo"
)

// ErrSpent is why a step's context ends.
var ErrSpent = errors.New("the hook ran out of time (dibs.hookTimeout)")

// errResting is why [RunOrRest] has not even tried.
var errResting = errors.New("hooks keep running out of time (dibs.hookTimeout)")

// RanOut reports whether err says that a step was cut short or left out for lack of time.
func RanOut(err error) bool { return errors.Is(err, ErrSpent) || errors.Is(err, errResting) }

type key struct{}

type budget struct {
	stop   time.Time     // of the long steps, which leaves time to tidy up
	moment time.Duration // what a step gets even after that, so that one slow step does not starve the quick ones
}

// With returns a context for work that should be over a length of time after its start.
func With(ctx context.Context, start time.Time, length time.Duration) context.Context {
	return context.WithValue(ctx, key{}, budget{start.Add(length / 4 * 3), length / 20})
}

// Step returns a context that ends when the budget is spent, if there is one.
func Step(ctx context.Context) (context.Context, context.CancelFunc) { return step(ctx, 0) }

// Wait is [Step] for taking a lock that is needed however late it is. There is always time for one that is free.
func Wait(ctx context.Context) (context.Context, context.CancelFunc) {
	return step(ctx, 100*time.Millisecond)
}

func step(ctx context.Context, atLeast time.Duration) (context.Context, context.CancelFunc) {
	b, ok := ctx.Value(key{}).(budget)
	if !ok {
		return ctx, func() {}
	}
	return context.WithTimeoutCause(ctx, max(time.Until(b.stop), b.moment, atLeast), ErrSpent)
}

// Run does work as one [Step]. The work must fail if it stops early. The error then says that time ran
// out before the hook had done what, such as "saved the files".
func Run(ctx context.Context, what string, work func(context.Context) error) error {
	ctx, cancel := Step(ctx)
	defer cancel()
	err := work(ctx)
	if err != nil && errors.Is(context.Cause(ctx), ErrSpent) {
		return fmt.Errorf("%w before it had %s", ErrSpent, what)
	}
	return err
}

// restFor is how long a step is left out once it has run out of time twice in a row.
const restFor = 5 * time.Minute

// RunOrRest is [Run] for a step that every hook would try, and that in a huge repository
// may never fit. It counts in misses how often in a row it has not.
func RunOrRest(ctx context.Context, misses memo.File, what string, work func(context.Context) error) error {
	missed := len(misses.Bytes())
	if missed >= 2 && misses.Within(restFor, time.Now()) {
		return fmt.Errorf("%w, so this one has not %s", errResting, what)
	}
	err := Run(ctx, what, work)
	if errors.Is(err, ErrSpent) {
		misses.Append([]byte{'.'})
	} else if missed > 0 {
		misses.Remove()
	}
	return err
}
