package refstore

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A superseded version stays for a while, because a git command that read the
// ref earlier fails if the object vanishes. Under heavy writing the wait is cut
// short, to stay well below the 6,700 loose objects that set off gc --auto.
const (
	grace      = 10 * time.Minute
	shortGrace = 5 * time.Second
	keepCount  = 512
	keepBytes  = 32 << 20

	sweepEvery = 64        // writes, on average, when they are small
	longestGC  = time.Hour // an older gc.pid was left by a gc that was killed
)

// tidy sweeps now and then, after a write of size bytes that made id.
func (s *Store) tidy(ctx context.Context, id ID, size int) {
	// The id serves as a throw of dice, so that no counter needs storing.
	dice, _ := strconv.ParseUint(string(id[:8]), 16, 64)
	stamp := filepath.Join(s.dir, "swept")
	if int(dice%keepBytes) >= max(size, keepBytes/sweepEvery) && newerThan(stamp, grace) || s.gcRunning() {
		return
	}
	_ = os.Remove(stamp)
	_ = s.files.write(stamp, 0o666, func(*os.File) error { return nil })
	_ = s.sweep(ctx, false) // the write has succeeded, and a later sweep will catch up
}

// sweep deletes the versions whose time is up. When the disk is full, that is
// all but the most recent.
func (s *Store) sweep(ctx context.Context, diskFull bool) error {
	drafts, _ := os.ReadDir(filepath.Join(s.dir, string(pending)))
	for _, draft := range drafts {
		if path := filepath.Join(s.dir, string(pending), draft.Name()); !strings.Contains(draft.Name(), "@") && !newerThan(path, shortGrace) {
			_ = os.Remove(path)
		}
	}
	markers, err := s.markers(superseded, pending)
	if err != nil {
		return err
	}
	var due []marker
	var size int64
	for count, m := range markers {
		crowded := diskFull || count >= keepCount || size > keepBytes
		if age := age(m.info.ModTime()); age > grace || crowded && age > shortGrace {
			due = append(due, m)
		} else if info, err := os.Lstat(s.copyPath(m.id)); err == nil {
			size += info.Size()
		}
	}
	return s.collect(ctx, due)
}

// collect deletes versions, sparing whatever git still needs.
func (s *Store) collect(ctx context.Context, due []marker) error {
	if len(due) == 0 {
		return nil
	}
	// Someone may have tagged a version, or kept one under a ref of their own.
	out, err := gitrepo.Output(s.command(ctx, "for-each-ref", "--format=%(objectname)"))
	if err != nil {
		return err
	}
	named := map[ID]bool{}
	for id := range strings.FieldsSeq(string(out)) {
		named[ID(id)] = true
	}
	byName := map[string][]marker{}
	for _, m := range due {
		byName[m.name] = append(byName[m.name], m)
	}
	for name, markers := range byName {
		current, err := s.Resolve(ctx, name)
		if err != nil {
			continue // its versions are what a repair would use
		}
		logged := s.reflog(ctx, name)
		for _, m := range markers {
			if m.id == current {
				s.moveMarker(m.version, m.state, live)
				continue
			}
			// The copy goes first, or a slow reader could heal the object from it.
			_ = os.Remove(s.copyPath(m.id))
			if !s.precious && !named[m.id] && !logged(m.id) && s.mayDeleteObject(m) {
				_ = os.Remove(s.objectPath(m.id))
			}
			_ = os.Remove(s.markerPath(m.version, m.state))
		}
	}
	return nil
}

// reflog returns a test of whether name's reflog may hold an id. We never start
// one, but git update-ref does under core.logAllRefUpdates=always.
func (s *Store) reflog(ctx context.Context, name string) func(ID) bool {
	if s.repo.Format.Reftable {
		_, err := gitrepo.Output(s.command(ctx, "reflog", "exists", namespace+name))
		return func(ID) bool { return err == nil || ctx.Err() != nil }
	}
	log, _ := os.ReadFile(s.gitPath("logs", namespace, name))
	text := string(log)
	return func(id ID) bool { return strings.Contains(text, string(id)) }
}

// gcRunning matters because gc lists loose objects long before it reads them.
func (s *Store) gcRunning() bool { return newerThan(s.gitPath("gc.pid"), longestGC) }

func newerThan(path string, limit time.Duration) bool {
	info, err := os.Lstat(path)
	return err == nil && age(info.ModTime()) < limit
}

// age counts a time in the future as past, so that a clock that has stepped
// back cannot put off collection for good.
func age(t time.Time) time.Duration { return time.Since(t).Abs() }
