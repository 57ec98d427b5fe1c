package state

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/budget"
	"github.com/git-dibs/git-dibs/refstore"
)

const (
	// longestTurn is how long a writer keeps the lock, but for a write that it has begun.
	longestTurn = 100 * time.Millisecond
	// courtesy is how long a writer that is waiting for the lock needs to wake and take it.
	courtesy = 3 * time.Millisecond
)

// A Writer has the writers' lock for one turn. A decision that takes longer goes on
// without the lock, so that no input can keep other agents waiting, and takes another
// turn to store its result. That is safe, since the lock only saves retries: a swap is
// stale if someone else has written meanwhile.
type Writer struct {
	store *Store

	mu    sync.Mutex
	held  *refstore.Writer // nil between turns
	until time.Time        // when the turn ends, or ended
	timer *time.Timer
}

// Locked runs write under the writers' lock, again for as long as its swap is stale.
func (s *Store) Locked(ctx context.Context, write func(*Writer) error) error {
	for start := time.Now(); ; {
		err := s.takeTurn(ctx, write)
		if !errors.Is(err, refstore.ErrStale) {
			return err
		}
		if time.Since(start) > s.LockPatience {
			return fmt.Errorf("other writers kept getting in first; ask for less at once: %w", err)
		}
	}
}

func (s *Store) takeTurn(ctx context.Context, write func(*Writer) error) error {
	w := &Writer{store: s}
	defer w.unlock()
	if err := w.during(ctx, func() error { return nil }); err != nil {
		return err
	}
	return write(w)
}

// LetOthersIn lets in the writers that are waiting. It is for the gaps in a series of updates.
func LetOthersIn() { time.Sleep(courtesy) }

// Swap is [refstore.Writer.Swap].
func (w *Writer) Swap(ctx context.Context, name string, old refstore.ID, data []byte) (id refstore.ID, err error) {
	err = w.during(ctx, func() error {
		id, err = w.held.Swap(ctx, name, old, data)
		return err
	})
	return id, err
}

// Delete is [refstore.Writer.Delete].
func (w *Writer) Delete(ctx context.Context, name string, old refstore.ID) error {
	return w.during(ctx, func() error { return w.held.Delete(ctx, name, old) })
}

// during runs op within a turn, which does not end before op does.
func (w *Writer) during(ctx context.Context, op func() error) (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.until.IsZero() && time.Now().After(w.until) {
		w.endTurn()
		LetOthersIn()
	}
	if w.held == nil {
		if w.held, err = w.store.lock(ctx); err != nil {
			return err
		}
		w.until, w.timer = time.Now().Add(longestTurn), time.AfterFunc(longestTurn, w.unlockIfDue)
	}
	return op()
}

// lock waits for the writers' lock, for no longer than a hook has left.
func (s *Store) lock(ctx context.Context) (*refstore.Writer, error) {
	ctx, cancel := budget.Wait(ctx)
	defer cancel()
	ctx, cancel = context.WithTimeout(ctx, s.LockPatience)
	defer cancel()
	return s.Refs.Lock(ctx)
}

func (w *Writer) unlockIfDue() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !time.Now().Before(w.until) { // or else this timer was for an earlier turn
		w.endTurn()
	}
}

func (w *Writer) unlock() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.endTurn()
}

func (w *Writer) endTurn() {
	if w.held != nil {
		w.timer.Stop()
		w.held.Unlock()
		w.held = nil
	}
}
