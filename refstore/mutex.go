package refstore

import (
	"context"
	"fmt"
	"os"

	"github.com/gofrs/flock"
)

// mutex excludes both processes and goroutines. The system releases it when
// its holder dies.
type mutex struct {
	path  string
	files fileMaker
	slot  chan struct{} // so that a process parks one thread in the kernel, however many wait
}

func newMutex(path string, files fileMaker) *mutex {
	return &mutex{path: path, files: files, slot: make(chan struct{}, 1)}
}

// heldLock is a locked mutex.
type heldLock struct {
	mutex *mutex
	file  *flock.Flock
}

func (m *mutex) lock(ctx context.Context) (*heldLock, error) {
	for ctx.Err() == nil {
		select {
		case m.slot <- struct{}{}:
		case <-ctx.Done():
			continue
		}
		h := &heldLock{mutex: m, file: flock.New(m.path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))}
		if err := h.acquire(ctx); err != nil {
			return nil, markReadOnly(fmt.Errorf("waiting for %s: %w", m.path, err))
		}
		if h.valid() {
			if m.files.shared != 0 {
				_ = os.Chmod(m.path, m.files.shared&0o666) // only its owner can, and needs to
			}
			return h, nil
		}
		h.release()
	}
	return nil, fmt.Errorf("waiting for %s: %w", m.path, ctx.Err())
}

// acquire sleeps in the kernel, which wakes it the moment the lock is free. If
// it fails, it sees to the release itself.
func (h *heldLock) acquire(ctx context.Context) error {
	var locked bool
	err := h.mutex.files.withParents(h.mutex.path, func() (err error) {
		locked, err = h.file.TryLock()
		return err
	})
	if err == nil && !locked {
		var waitErr error
		done := make(chan struct{})
		go func() {
			defer close(done)
			waitErr = h.mutex.files.withParents(h.mutex.path, h.file.Lock)
		}()
		select {
		case <-done:
			err = waitErr
		case <-ctx.Done():
			go func() {
				<-done // the system call cannot be interrupted
				h.release()
			}()
			return ctx.Err()
		}
	}
	if err != nil {
		h.release()
	}
	return err
}

// valid reports whether the locked file is still the one that others would
// lock. It is not once the private folder has been deleted.
func (h *heldLock) valid() bool {
	held, err := h.file.Stat()
	if err != nil {
		return false
	}
	current, err := os.Stat(h.mutex.path)
	return err == nil && os.SameFile(held, current)
}

func (h *heldLock) release() {
	_ = h.file.Unlock() // nothing better can be done, and exit releases it
	<-h.mutex.slot
}
