package refstore

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// command prepares git to work on the repository's own refs and objects.
func (s *Store) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := s.repo.Command(ctx, append([]string{
		"-c", "core.fsync=loose-object,reference",
		"-c", "core.logAllRefUpdates=false", // a reflog would keep every version alive
		// To warn, git reads packed-refs before it locks the ref. It could then miss a
		// rewrite of that file within the same second, and accept a stale old value.
		"-c", "core.warnAmbiguousRefs=false",
		"-c", fmt.Sprint("core.filesRefLockTimeout=", gitLockTimeout.Milliseconds()),
		"-c", fmt.Sprint("core.packedRefsTimeout=", gitLockTimeout.Milliseconds()),
		"-c", fmt.Sprint("reftable.lockTimeout=", gitLockTimeout.Milliseconds()),
	}, args...)...)
	// A partial clone would ask its remote for a blob that only we ever had.
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_NO_REPLACE_OBJECTS=1", "GIT_REF_PARANOIA=1")
	return cmd
}

func (s *Store) git(ctx context.Context, stdin string, args ...string) ([]byte, error) {
	cmd := s.command(ctx, args...)
	cmd.Stdin = strings.NewReader(stdin)
	return gitrepo.Output(cmd)
}

// catFile reads a blob through git, which tells its size before any memory is spent on it.
func (s *Store) catFile(ctx context.Context, id ID) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := s.command(ctx, "cat-file", "--batch")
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
	data, err := readContent(in, header, plumbing.BlobObject)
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

// updateByGit moves v's ref from old to v, or deletes it if v has no id.
func (s *Store) updateByGit(ctx context.Context, v version, old ID) error {
	args := []string{"update-ref", "--no-deref", "--", namespace + v.name, string(v.id), string(old)}
	if v.id == "" {
		args = []string{"update-ref", "--no-deref", "-d", "--", namespace + v.name, string(old)}
	}
	if old != "" && !s.repo.Format.IsID(string(old)) {
		return ErrStale // git would read it as the name of a revision
	}
	start, patience := time.Now(), patienceFor(s.refPath(v.name)+".lock", s.gitPath("reftable", "tables.list.lock"))
	args = append([]string{
		"-c", fmt.Sprint("core.filesRefLockTimeout=", patience.Milliseconds()),
		"-c", fmt.Sprint("reftable.lockTimeout=", patience.Milliseconds()),
	}, args...)
	for try := 1; ; try++ {
		err := s.runToCompletion(ctx, "", args...)
		if err == nil {
			return nil
		}
		if errors.Is(s.checkUnchanged(ctx, v.name, old), ErrStale) {
			return ErrStale
		}
		// Try again, since a gc may have pruned the object or compacted the reftable meanwhile.
		if try == 5 || time.Since(start) > patience || ctx.Err() != nil {
			return err
		}
		if v.id != "" {
			s.restoreObject(v.id)
		}
	}
}

// runToCompletion runs a git command that takes locks, out of reach of our
// context and signals. If it were killed, nobody could safely remove its locks.
func (s *Store) runToCompletion(ctx context.Context, stdin string, args ...string) error {
	cmd := s.command(context.WithoutCancel(ctx), args...)
	cmd.Stdin = strings.NewReader(stdin)
	isolate(cmd)
	_, err := gitrepo.Output(cmd)
	return err
}
