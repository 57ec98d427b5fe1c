package state

import (
	"context"
	"time"
)

const (
	// pollEvery is how often to look for a write. A look is one system call.
	pollEvery = 20 * time.Millisecond
	// RecheckEvery is how often to look for what comes without a write: an expiry,
	// a death, a merge, or a change on the remote.
	RecheckEvery = time.Second
)

// Watch notes how some refs stand, and returns a function that waits until one of
// them has changed since. That also returns after RecheckEvery, or when ctx ends.
func (s *Store) Watch(refs ...string) (wait func(context.Context) error) {
	stamps := func() (all string) {
		for _, ref := range refs {
			all += s.Refs.Stamp(ref)
		}
		return all
	}
	before := stamps()
	return func(ctx context.Context) error {
		for range RecheckEvery / pollEvery {
			if err := Sleep(ctx, pollEvery); err != nil || stamps() != before {
				return err
			}
		}
		return nil
	}
}

// Sleep returns after d, or when ctx ends.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return context.Cause(ctx)
}
