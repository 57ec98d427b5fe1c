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
	"sync"
	"time"
)

// Refs are updated by git's own protocol: create <ref>.lock exclusively, check
// the ref, and rename the lock over it. The lock is a hard link to a file prepared
// in the private folder. If a writer is killed, that link proves to the next one
// that the lock is not git's, and can be removed at once.

const (
	// gitLockTimeout is how long git may hold a lock before it is taken to be left over.
	gitLockTimeout = 3 * time.Second
	// leftoverTimeout is the wait for an older one, in case the file system's clock is wrong.
	leftoverTimeout = 20 * time.Millisecond
)

// patienceFor returns how long to wait for git to release some locks. It counts from when
// they were made, so that all writers together wait only once for one that was left over.
func patienceFor(locks ...string) time.Duration {
	patience := gitLockTimeout
	for _, lock := range locks {
		if info, err := os.Lstat(lock); err == nil {
			patience = min(patience, max(gitLockTimeout-age(info.ModTime()), leftoverTimeout))
		}
	}
	return patience
}

func (s *Store) refPath(name string) string { return s.gitPath(namespace, name) }

func (w *Writer) prepareLock(v version) error {
	w.removeDeadLocks()
	return w.store.files.write(w.store.markerPath(v, prepared), 0o666, fillRef(v.id))
}

func fillRef(id ID) func(*os.File) error {
	return func(f *os.File) error {
		_, err := f.WriteString(string(id) + "\n")
		return cmp.Or(err, f.Sync())
	}
}

// updateDirectly moves v's ref from old to v, whose lock has been prepared.
func (w *Writer) updateDirectly(ctx context.Context, v version, old ID) error {
	s := w.store
	ref := s.refPath(v.name)
	lock := ref + ".lock"
	if err := w.lockRef(ctx, lock, v); err != nil {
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

// lockRef creates the lock of v's ref, waiting a while if git has it.
func (w *Writer) lockRef(ctx context.Context, lock string, v version) error {
	s, start, patience := w.store, time.Now(), sync.OnceValue(func() time.Duration { return patienceFor(lock) })
	for delay := 200 * time.Microsecond; ; delay = min(2*delay, 10*time.Millisecond) {
		// Without the writers' lock, another writer would take ours for a dead one's.
		if !s.writersLock.valid() {
			return fmt.Errorf("%s was deleted", s.dir)
		}
		err := s.files.hardLink(s.markerPath(v, prepared), lock)
		if err != nil && !errors.Is(err, fs.ErrExist) {
			err = s.files.write(lock, 0o666, fillRef(v.id))
		}
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
		if ctx.Err() != nil || time.Since(start) > patience() {
			return errors.Join(fmt.Errorf("%s exists: if no git command is running, one was killed, and you can delete the file", lock), context.Cause(ctx))
		}
		time.Sleep(delay)
	}
}

// removeDeadLocks removes the ref locks that killed writers left. A writer that
// was still alive would have the writers' lock, and we have it.
func (w *Writer) removeDeadLocks() {
	s := w.store
	files, _ := s.markers(prepared)
	for _, m := range files {
		if !w.store.writersLock.valid() {
			return
		}
		if lock := s.refPath(m.name) + ".lock"; s.isOurLock(m, lock) && os.Remove(lock) != nil {
			continue
		}
		_ = os.Remove(s.markerPath(m.version, prepared))
	}
}

// isOurLock reports whether lock was made from a prepared file. Without hard links,
// the proof is that it has that file's id, which only its writer ever knew.
func (s *Store) isOurLock(file marker, lock string) bool {
	info, err := os.Lstat(lock)
	if err != nil || !strings.HasPrefix(lock, s.gitPath(namespace)+string(filepath.Separator)) {
		return false
	}
	content, _ := os.ReadFile(lock)
	return os.SameFile(file.info, info) || ID(bytes.TrimSpace(content)) == file.id
}
