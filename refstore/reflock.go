package refstore

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Refs are updated by git's own protocol: create <ref>.lock exclusively, check
// the ref, and rename the lock over it. The lock is a hard link to a private
// file, the intent, so that the next writer can prove that a lock left by a
// killed one is ours, and remove it without waiting.

// gitLockTimeout is how long to wait for a lock that git holds.
const gitLockTimeout = 3 * time.Second

func (s *Store) refPath(name string) string { return s.gitPath(namespace, name) }

// preparedLockPath has the id in it so that a writer whose lock file was deleted
// cannot take another's intent for its own.
func (s *Store) preparedLockPath(v version) string { return s.markerPath(v, prepared) }

func (w *Writer) prepareLock(v version) error {
	w.removeDeadLocks()
	return w.store.files.write(w.store.preparedLockPath(v), 0o666, fillRef(v.id))
}

func fillRef(id ID) func(*os.File) error {
	return func(f *os.File) error {
		_, err := f.WriteString(string(id) + "\n")
		return cmp.Or(err, f.Sync())
	}
}

// updateDirectly moves v's ref from old to v, whose intent has been written.
func (w *Writer) updateDirectly(ctx context.Context, v version, old ID) error {
	s := w.store
	ref := s.refPath(v.name)
	lock := ref + ".lock"
	if err := waitForLock(ctx, lock, func() error { return w.tryLock(lock, v) }); err != nil {
		return err
	}
	err := s.checkUnchanged(ctx, v.name, old)
	if err == nil {
		err = replace(lock, ref)
	}
	if err != nil {
		_ = os.Remove(lock)
	}
	return err
}

func (w *Writer) tryLock(lock string, v version) error {
	// Otherwise another writer could take this live lock for a leftover.
	if !w.lock.valid() {
		return fmt.Errorf("%s was deleted", w.store.dir)
	}
	files := w.store.files
	err := files.hardLink(w.store.preparedLockPath(v), lock)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	return files.write(lock, 0o666, fillRef(v.id))
}

func waitForLock(ctx context.Context, lock string, try func() error) error {
	start := time.Now()
	for delay := 200 * time.Microsecond; ; delay = min(2*delay, 10*time.Millisecond) {
		if err := try(); !errors.Is(err, fs.ErrExist) {
			return err
		}
		if ctx.Err() != nil || time.Since(start) > gitLockTimeout {
			return errors.Join(fmt.Errorf("%s exists: if no git command is running, one was killed, and you can delete the file", lock), ctx.Err())
		}
		time.Sleep(delay)
	}
}

// removeDeadLocks clears what killed writers left. Holding the writers' lock is
// what shows that they are dead.
func (w *Writer) removeDeadLocks() {
	s := w.store
	intents, _ := s.markers(prepared)
	for _, m := range intents {
		if !w.lock.valid() {
			return
		}
		if lock := s.refPath(m.name) + ".lock"; s.isOurLock(m, lock) && os.Remove(lock) != nil {
			continue
		}
		_ = os.Remove(s.preparedLockPath(m.version))
	}
}

// isOurLock reports whether lock came from an intent. Without hard links, the
// proof is that it holds an id that has never been published.
func (s *Store) isOurLock(intent marker, lock string) bool {
	info, err := os.Lstat(lock)
	if err != nil || !strings.HasPrefix(lock, s.gitPath(namespace)+string(filepath.Separator)) {
		return false
	}
	content, _ := os.ReadFile(lock)
	return os.SameFile(intent.info, info) || ID(bytes.TrimSpace(content)) == intent.id
}
