package refstore

import (
	"context"
	"fmt"
	"os"

	"github.com/gofrs/flock"
)

// mutex excludes both processes and goroutines. The system releases it when
// the process that has it dies.
type mutex struct {
	path  string
	files fileMaker
	slot  chan struct{} // admits one goroutine, so that the others block no thread
	file  *flock.Flock  // belongs to that goroutine
}

func newMutex(path string, files fileMaker) *mutex {
	return &mutex{path: path, files: files, slot: make(chan struct{}, 1)}
}

func (m *mutex) lock(ctx context.Context) error {
	for ctx.Err() == nil {
		select {
		case m.slot <- struct{}{}:
		case <-ctx.Done():
			continue
		}
		if err := m.lockFile(ctx); err != nil {
			return markReadOnly(fmt.Errorf("waiting for %s: %w", m.path, err))
		}
		if m.valid() {
			if m.files.shared != 0 {
				_ = os.Chmod(m.path, m.files.shared&0o666) // if this fails, the file's owner has done it
			}
			return nil
		}
		m.unlock()
	}
	return fmt.Errorf("waiting for %s: %w", m.path, context.Cause(ctx))
}

// lockFile sleeps in the kernel, which wakes it the moment the lock is free. If
// it fails, it gives up the slot.
func (m *mutex) lockFile(ctx context.Context) error {
	m.file = flock.New(m.path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	err := m.files.withParents(m.path, func() error {
		_, err := m.file.TryLock()
		return err
	})
	if err == nil && !m.file.Locked() {
		done := make(chan error)
		go func() {
			err := m.files.withParents(m.path, m.file.Lock)
			select {
			case done <- err:
			case <-ctx.Done(): // the system call cannot be interrupted, so the caller has left without it
				m.unlock()
			}
		}()
		select {
		case err = <-done:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	if err != nil {
		m.unlock()
	}
	return err
}

// valid reports whether the locked file is still the one that others would
// lock. It is not once the private folder has been deleted.
func (m *mutex) valid() bool {
	locked, lockedErr := m.file.Stat()
	current, err := os.Stat(m.path)
	return lockedErr == nil && err == nil && os.SameFile(locked, current)
}

func (m *mutex) unlock() {
	_ = m.file.Unlock() // nothing better can be done, and exit releases it
	<-m.slot
}
