package refstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// relockTimeout is how long a collection of garbage waits to get the writers'
// lock back. It is short because a hook may be waiting too.
const relockTimeout = time.Second

// Writer holds the writers' lock, so that writers go one at a time instead of
// retrying. It is for one goroutine.
type Writer struct {
	store   *Store
	locked  bool
	cleanUp func() // the collection that Swap has left for Unlock, if any
}

// Lock waits until no other process or goroutine is writing, or until ctx
// ends. Git itself ignores this lock, so a Swap can still be stale.
func (s *Store) Lock(ctx context.Context) (*Writer, error) {
	w := &Writer{store: s}
	if err := w.acquire(ctx); err != nil {
		return nil, err
	}
	return w, nil
}

// Unlock lets the next writer in. Now and then it also collects superseded
// versions, unless the context given to Swap has ended. Calling it again does nothing.
func (w *Writer) Unlock() {
	if w.locked && w.cleanUp != nil {
		w.cleanUp()
	}
	w.release()
}

func (w *Writer) acquire(ctx context.Context) error {
	err := w.store.writersLock.lock(ctx)
	w.locked = err == nil
	return err
}

func (w *Writer) release() {
	if w.locked {
		w.store.writersLock.unlock()
		w.locked = false
	}
}

// Swap stores data under name and returns its id, provided that name is still
// at old ("" for absent). Otherwise the error is ErrStale.
func (w *Writer) Swap(ctx context.Context, name string, old ID, data []byte) (ID, error) {
	s := w.store
	if len(data) > maxBlobSize {
		return "", fmt.Errorf("writing %s%s: %w", namespace, name, errTooLarge)
	}
	if err := cmp.Or(checkName(name), w.ensureLocked(ctx)); err != nil {
		return "", err
	}
	id, err := w.swap(ctx, name, old, data)
	// Two failures are worth another try: the private folder was deleted, or the
	// disk is full, perhaps of our own garbage.
	if err != nil && (!s.writersLock.valid() || errors.Is(err, syscall.ENOSPC) && w.collect(ctx, s.findGarbage(true), relockTimeout) == nil) {
		if err = w.ensureLocked(ctx); err == nil {
			id, err = w.swap(ctx, name, old, data)
		}
	}
	if err != nil {
		return "", markReadOnly(fmt.Errorf("writing %s%s: %w", namespace, name, err))
	}
	if s.collectionDue(id, len(data)) {
		w.cleanUp = func() { _ = w.collect(ctx, s.findGarbage(false), relockTimeout) } // a later one catches up
	}
	return id, nil
}

func (w *Writer) swap(ctx context.Context, name string, old ID, data []byte) (ID, error) {
	s, blob := w.store, object{plumbing.BlobObject, data}

	// The object and the ref's lock are synced to disk side by side. Only a name's
	// first blob is compressed: a name that is written twice will be written again soon.
	var temp string
	written := make(chan error, 1)
	go func() {
		var err error
		temp, err = s.writeTemp(blob, old == "")
		written <- err
	}()
	v := version{name, blob.id(s.repo.Format)}
	var err error
	if !s.viaGit {
		defer os.Remove(s.markerPath(v, prepared))
		err = w.prepareLock(v)
	}
	if err = cmp.Or(<-written, err); err != nil {
		_ = os.Remove(temp)
		return "", err
	}

	if err := s.saveCopy(temp, v); err != nil {
		return "", err
	}
	if err := s.addToGit(ctx, v, data); err != nil {
		return "", err
	}
	// Mark the old version first, so that it is collected even if we are killed.
	if old != v.id && s.repo.Format.IsID(string(old)) {
		s.markSuperseded(ctx, version{name, old})
	}
	if s.viaGit {
		err = s.updateByGit(ctx, v, old)
	} else {
		err = w.updateDirectly(ctx, v, old)
	}
	if err != nil {
		return "", err
	}
	s.restoreObject(v.id)
	s.moveMarker(v, pending, live)
	return v.id, nil
}

// Delete removes name, provided that it is still at old. Otherwise the error
// is ErrStale.
func (w *Writer) Delete(ctx context.Context, name string, old ID) error {
	s := w.store
	if err := cmp.Or(checkName(name), w.ensureLocked(ctx)); err != nil {
		return err
	}
	err := s.checkUnchanged(ctx, name, old)
	if err == nil && old != "" {
		w.removeDeadLocks()
		s.markSuperseded(ctx, version{name, old})
		// Git does it, because it may mean rewriting packed-refs.
		err = s.updateByGit(ctx, version{name: name}, old)
	}
	if err != nil {
		return markReadOnly(fmt.Errorf("deleting %s%s: %w", namespace, name, err))
	}
	return nil
}

// ensureLocked locks again if the lock's file has been deleted.
func (w *Writer) ensureLocked(ctx context.Context) (err error) {
	if !w.locked {
		return errors.New("refstore: write after Unlock")
	}
	if !w.store.writersLock.valid() {
		w.release()
		err = w.acquire(ctx)
	}
	return cmp.Or(err, context.Cause(ctx))
}

// checkUnchanged returns ErrStale unless name is at id.
func (s *Store) checkUnchanged(ctx context.Context, name string, id ID) error {
	current, err := s.Resolve(ctx, name)
	if err == nil && current != id {
		return ErrStale
	}
	return err
}
