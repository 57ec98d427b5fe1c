package refstore

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// updateByGit moves v's ref from old to v, or deletes it if v has no id.
func (s *Store) updateByGit(ctx context.Context, v version, old ID) error {
	args := []string{"update-ref", "--no-deref", "--", namespace + v.name, string(v.id), string(old)}
	if v.id == "" {
		args = []string{"update-ref", "--no-deref", "-d", "--", namespace + v.name, string(old)}
	}
	if old != "" && !s.repo.Format.IsID(string(old)) {
		return ErrStale // git would read it as the name of a revision
	}
	start := time.Now()
	for try := 1; ; try++ {
		err := s.runToCompletion(ctx, "", args...)
		if err == nil {
			return nil
		}
		if errors.Is(s.checkUnchanged(ctx, v.name, old), ErrStale) {
			return ErrStale
		}
		// A gc can prune the object, or compact the tables, under git's feet.
		if try == 5 || time.Since(start) > gitLockTimeout || ctx.Err() != nil {
			return err
		}
		if v.id != "" {
			s.restoreObject(v.id)
		}
	}
}

// runToCompletion runs a git command that takes locks, and lets it end by itself
// whatever happens to us: nobody could prove a lock that it left to be stale.
func (s *Store) runToCompletion(ctx context.Context, stdin string, args ...string) error {
	cmd := s.command(context.WithoutCancel(ctx), args...)
	cmd.Stdin = strings.NewReader(stdin)
	isolate(cmd)
	_, err := gitrepo.Output(cmd)
	return err
}
