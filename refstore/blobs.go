package refstore

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// Every blob is written to the private folder first, and linked from there
// into git's objects. That copy outlives a gc, which may pack the object out
// of cheap reach, or prune it in the moment before a ref names it.

func (s *Store) copyPath(id ID) string   { return filepath.Join(s.dir, "blobs", string(id)) }
func (s *Store) objectPath(id ID) string { return loosePath(s.gitPath("objects"), id) }

func (s *Store) readCopy(id ID) ([]byte, error) {
	return readLoose(s.copyPath(id), plumbing.BlobObject)
}

func (s *Store) readBlob(ctx context.Context, name string, id ID) ([]byte, error) {
	if data, err := s.readCopy(id); err == nil {
		return data, nil
	}
	if data, err := readLoose(s.objectPath(id), plumbing.BlobObject); err == nil {
		return data, nil
	}
	data, err := catFile(s.command(ctx, "cat-file", "--batch"), id, plumbing.BlobObject)
	if err != nil {
		return nil, err
	}
	// Save the next reader the subprocess, if we may write.
	if temp, err := s.writeTemp(object{plumbing.BlobObject, data}, true); err == nil {
		_ = s.saveCopy(temp, version{name, id})
	}
	return data, nil
}

// restoreObject puts back an object that gc may have pruned, so that the user's git
// does not trip over a dangling ref. If it was only packed, no harm is done.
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

// saveCopy makes a draft the private copy of v.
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
		// Someone else wants these bytes too. Say so the way git does.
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

// command prepares git to work on the repository's own refs and objects.
func (s *Store) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := s.repo.Command(ctx, append([]string{
		"-c", "core.fsync=loose-object,reference",
		"-c", "core.logAllRefUpdates=false", // a reflog would keep every version alive
		// That check reads packed-refs before the ref is locked, and git can then
		// miss a rewrite within the same second, and accept a stale old value.
		"-c", "core.warnAmbiguousRefs=false",
		"-c", fmt.Sprint("core.filesRefLockTimeout=", gitLockTimeout.Milliseconds()),
		"-c", fmt.Sprint("core.packedRefsTimeout=", gitLockTimeout.Milliseconds()),
		"-c", fmt.Sprint("reftable.lockTimeout=", gitLockTimeout.Milliseconds()),
	}, args...)...)
	// A partial clone would ask its remote for a blob that only we ever had.
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_NO_REPLACE_OBJECTS=1", "GIT_REF_PARANOIA=1")
	return cmd
}

// git runs command with the given input, and returns its output.
func (s *Store) git(ctx context.Context, stdin string, args ...string) ([]byte, error) {
	cmd := s.command(ctx, args...)
	cmd.Stdin = strings.NewReader(stdin)
	return gitrepo.Output(cmd)
}

// catFile reads one object through cmd, a git cat-file --batch, which tells
// its size before any memory is spent on it.
func catFile(cmd *exec.Cmd, id ID, kind plumbing.ObjectType) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(string(id)+"\n"), &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	in := bufio.NewReader(stdout)
	line, _ := in.ReadString('\n')
	_, header, _ := strings.Cut(strings.TrimSpace(line), " ")
	data, err := readContent(in, header, kind)
	_ = stdout.Close() // which stops a git that has more to say
	exit := cmd.Wait()
	switch {
	case err == nil:
		return data, nil
	case header == "missing":
		return nil, fmt.Errorf("object %s is missing or corrupt", id)
	case header == "":
		return nil, fmt.Errorf("git cat-file: %w: %s", cmp.Or(exit, err), bytes.TrimSpace(stderr.Bytes()))
	}
	return nil, fmt.Errorf("object %s: %w", id, err)
}
