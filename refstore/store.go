// Package refstore keeps named blobs under refs/dibs/ in a git repository, and
// replaces them by compare-and-swap, here or on a remote.
//
// It is safe beside any git command, and beside a writer that is killed at any
// moment. Readers take no lock and need no write access. What it keeps in its
// private folder only speeds it up and tidies up after it: deleting that folder
// loses no blob.
package refstore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

const (
	namespace   = "refs/dibs/"
	maxBlobSize = 64 << 20
)

var (
	// ErrStale means that a ref was not at the value that the caller expected.
	ErrStale = errors.New("the ref has changed since it was read")
	// ErrReadOnly means that this process may not write to the repository.
	ErrReadOnly = errors.New("the repository is read-only")

	errTooLarge = fmt.Errorf("over the limit of %d MiB", maxBlobSize>>20)
)

// ID is a git object id in hex. The empty ID stands for a ref that is absent.
type ID string

// Blob is one version of a name's content.
type Blob struct {
	ID   ID
	Data []byte
}

// Store is the blobs of one repository, which all its worktrees share. Names
// are relative to refs/dibs/. It is safe for concurrent use.
type Store struct {
	repo     *gitrepo.Repo
	dir      string
	files    fileMaker
	viaGit   bool // only git should write this repository's refs
	precious bool // git has been told never to delete an object here

	writersLock, remoteLock *mutex
}

// Open returns the store of a repository. It writes nothing.
func Open(repo *gitrepo.Repo) (*Store, error) {
	config, err := repo.Config()
	if err != nil {
		return nil, err
	}
	files, err := newFileMaker(config, filepath.Join(repo.CommonDir, "objects"))
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(repo.CommonDir, "dibs")
	return &Store{
		repo:        repo,
		dir:         dir,
		files:       files,
		viaGit:      repo.Format != gitrepo.Format{Hash: "sha1"} || files.shared != 0,
		precious:    config.Bool("extensions.preciousObjects"),
		writersLock: newMutex(filepath.Join(dir, "write.lock"), files),
		remoteLock:  newMutex(filepath.Join(dir, "remote.lock"), files),
	}, nil
}

// Dir returns the private folder, <common dir>/dibs, which may not exist yet.
func (s *Store) Dir() string { return s.dir }

// Resolve returns the id of name's blob, or "" if there is none. A damaged ref
// is an error. If gc has pruned the blob in a race, Resolve puts it back.
func (s *Store) Resolve(ctx context.Context, name string) (ID, error) {
	if err := checkName(name); err != nil {
		return "", err
	}
	id, err := s.repo.Resolve(ctx, namespace+name)
	if id != "" {
		s.restoreObject(ID(id))
	}
	return ID(id), err
}

// Read returns name's blob, or the zero Blob if there is none.
func (s *Store) Read(ctx context.Context, name string) (Blob, error) {
	id, err := s.Resolve(ctx, name)
	for err == nil && id != "" {
		data, readErr := s.readBlob(ctx, name, id)
		if readErr == nil {
			return Blob{ID: id, Data: data}, nil
		}
		// The version may have been superseded and collected since Resolve.
		tried := id
		if id, err = s.Resolve(ctx, name); id == tried {
			err = fmt.Errorf("reading %s%s: %w", namespace, name, readErr)
		}
	}
	return Blob{}, err
}

// List returns the names that start with prefix, sorted.
func (s *Store) List(ctx context.Context, prefix string) ([]string, error) {
	refs, err := s.repo.Refs(ctx, namespace)
	if err != nil {
		return nil, err
	}
	for i, ref := range refs {
		refs[i] = strings.TrimPrefix(ref, namespace)
	}
	return slices.DeleteFunc(refs, func(name string) bool { return !strings.HasPrefix(name, prefix) }), nil
}

// Stamp returns a token that changes whenever name may have. It never runs
// git, so it is cheap enough to poll. Where only git can find the refs, it changes every second.
func (s *Store) Stamp(name string) string {
	if s.repo.Format.RefsElsewhere {
		return time.Now().Truncate(time.Second).String()
	}
	if s.repo.Format.Reftable {
		tables, _ := os.ReadFile(s.gitPath("reftable", "tables.list"))
		return string(tables)
	}
	id, err := s.repo.Resolve(context.Background(), namespace+name)
	if err != nil {
		return err.Error()
	}
	return id
}

func (s *Store) gitPath(elem ...string) string {
	return filepath.Join(s.repo.CommonDir, filepath.Join(elem...))
}

// checkName accepts the names that git accepts for a ref, if they are also safe
// as a file's name on every system. Windows drops a dot from the end of one.
func checkName(name string) error {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-/"
	if len(name) > 128 || strings.Trim(name, allowed) != "" || strings.Contains(name, "./") || plumbing.ReferenceName(namespace+name).Validate() != nil {
		return fmt.Errorf("%.140q is not a valid name for a blob", name)
	}
	return nil
}
