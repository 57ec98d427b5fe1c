package refstore

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// Every blob is written to the private folder first, and linked from there into
// git's objects. The private copy is still there after gc has packed the object,
// which only git can then read, or has pruned it just before a ref named it.

func (s *Store) copyPath(id ID) string   { return filepath.Join(s.dir, "blobs", string(id)) }
func (s *Store) objectPath(id ID) string { return loosePath(s.gitPath("objects"), id) }

func (s *Store) readCopy(id ID) ([]byte, error) {
	return readLoose(s.copyPath(id), plumbing.BlobObject)
}

func (s *Store) readBlob(ctx context.Context, name string, id ID) ([]byte, error) {
	for _, path := range []string{s.copyPath(id), s.objectPath(id)} {
		if data, err := readLoose(path, plumbing.BlobObject); err == nil {
			return data, nil
		}
	}
	data, err := s.catFile(ctx, id)
	if err != nil {
		return nil, err
	}
	// Save the next reader the subprocess, if we may write.
	if temp, err := s.writeTemp(object{plumbing.BlobObject, data}, true); err == nil {
		_ = s.saveCopy(temp, version{name, id})
	}
	return data, nil
}

// restoreObject puts back an object that gc may have pruned, since a dangling
// ref breaks the user's git. If it was only packed, no harm is done.
func (s *Store) restoreObject(id ID) {
	if !exists(s.objectPath(id)) {
		_ = s.files.duplicate(s.copyPath(id), s.objectPath(id))
	}
}

// writeTemp writes a blob durably to a temporary file, and returns its path.
func (s *Store) writeTemp(blob object, compress bool) (string, error) {
	write := blob.writeStored
	if compress {
		write = blob.writeDeflated
	}
	temp := tempPath(s.stateDir(pending))
	return temp, s.files.write(temp, 0o444, func(f *os.File) error { return cmp.Or(write(f), f.Sync()) })
}

// saveCopy makes a temporary file the private copy of v.
func (s *Store) saveCopy(temp string, v version) error {
	err := s.markPending(v)
	if err == nil {
		err = s.files.rename(temp, s.copyPath(v.id))
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}

// addToGit puts a blob that has its private copy among git's objects.
func (s *Store) addToGit(ctx context.Context, v version, data []byte) error {
	path := s.objectPath(v.id)
	if exists(path) {
		// Someone else stored the same bytes. Renew their time, as git would, and never delete them.
		_ = os.Chtimes(path, time.Time{}, time.Now())
		return s.markNotOurs(v, pending)
	}
	var err error
	if s.repo.Format.Unfamiliar {
		err = retryIfPruned(func() error {
			_, err := s.git(ctx, string(data), "hash-object", "-w", "--no-filters", "--stdin")
			return err
		})
	} else {
		err = s.files.duplicate(s.copyPath(v.id), path)
	}
	s.touchMarker(v, pending)
	return err
}
