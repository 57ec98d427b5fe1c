package refstore

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A superseded version is kept for a grace period, because a git command that
// read the ref earlier fails if the object vanishes. Once there are many, the
// period is cut short, to stay well below the 6,700 loose objects that set off
// gc --auto.
const (
	grace      = 10 * time.Minute
	shortGrace = 5 * time.Second
	keepCount  = 512
	keepBytes  = 32 << 20

	collectEvery = 64        // writes, on average, when they are small
	longestGC    = time.Hour // an older gc.pid was left by a gc that was killed

	lastCollection = "collected" // an empty file, whose time says when that was
)

// collectionDue reports whether to look for garbage after writing size bytes
// under id. The id serves as a random number, so that no counter needs storing.
func (s *Store) collectionDue(id ID, size int) bool {
	random, _ := strconv.ParseUint(string(id[:8]), 16, 64)
	chosen := int(random%keepBytes) < max(size, keepBytes/collectEvery)
	return (chosen || !newerThan(filepath.Join(s.dir, lastCollection), grace)) && !s.gcRunning()
}

// findGarbage returns the versions whose grace period is over, and deletes the
// temporary files of killed writers. It needs the writers' lock.
func (s *Store) findGarbage(diskFull bool) (garbage []marker) {
	_ = s.files.overwrite(filepath.Join(s.dir, lastCollection), "")
	entries, _ := os.ReadDir(s.stateDir(pending))
	for _, entry := range entries {
		if path := filepath.Join(s.stateDir(pending), entry.Name()); !strings.Contains(entry.Name(), "@") && !newerThan(path, shortGrace) {
			_ = os.Remove(path)
		}
	}
	markers, _ := s.markers(superseded, pending) // a later collection catches up
	var size int64
	for count, m := range markers {
		tooMany := diskFull || count >= keepCount || size > keepBytes
		if age := age(m.info.ModTime()); age > grace || tooMany && age > shortGrace {
			garbage = append(garbage, m)
		} else if info, err := os.Lstat(s.copyPath(m.id)); err == nil {
			size += info.Size()
		}
	}
	return garbage
}

// collect deletes garbage, except for the objects that git still needs. It lets
// go of the writers' lock while it asks git which those are. It takes the lock
// again to delete, because a writer may be storing the same bytes once more.
func (w *Writer) collect(ctx context.Context, garbage []marker, lockTimeout time.Duration) error {
	if len(garbage) == 0 {
		return nil
	}
	s, gcWasRunning := w.store, w.store.gcRunning() // if so, the disk is full, and that comes first
	w.release()
	byName := map[string][]marker{}
	for _, m := range garbage {
		byName[m.name] = append(byName[m.name], m)
	}
	needed, err := s.neededByGit(ctx, byName)
	waiting, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	if err = cmp.Or(err, w.acquire(waiting)); err != nil {
		return err
	}
	for name, markers := range byName {
		current, err := s.Resolve(ctx, name)
		if err != nil {
			continue // a repair of the damaged ref would use its versions
		}
		for _, m := range markers {
			switch info, err := os.Lstat(s.markerPath(m.version, m.state)); {
			case s.gcRunning() && !gcWasRunning: // which can start at any moment
				return nil
			case err != nil || !info.ModTime().Equal(m.info.ModTime()): // another writer has used it meanwhile
			case m.id == current:
				s.moveMarker(m.version, m.state, live)
			default:
				// The copy goes first, or a slow reader could restore the object from it.
				_ = os.Remove(s.copyPath(m.id))
				if !s.precious && !needed[m.id] && s.mayDeleteObject(m) {
					_ = os.Remove(s.objectPath(m.id))
				} else {
					s.removeIfCorrupt(m.id)
				}
				_ = os.Remove(s.markerPath(m.version, m.state))
			}
		}
	}
	return nil
}

// neededByGit returns the ids that any ref names, such as a user's tag, and
// those of the garbage that a reflog may name. We never start a reflog, but git
// update-ref does under core.logAllRefUpdates=always.
func (s *Store) neededByGit(ctx context.Context, garbage map[string][]marker) (map[ID]bool, error) {
	out, err := s.git(ctx, "", "for-each-ref", "--format=%(objectname)")
	needed := map[ID]bool{}
	for id := range strings.FieldsSeq(string(out)) {
		needed[ID(id)] = true
	}
	for name, markers := range garbage {
		log, _ := os.ReadFile(s.gitPath("logs", namespace, name))
		// We cannot read a reflog that is in a reftable, so it may name any version.
		inReftable := s.repo.Format.Reftable && s.command(ctx, "reflog", "exists", namespace+name).Run() == nil
		for _, m := range markers {
			needed[m.id] = needed[m.id] || inReftable || bytes.Contains(log, []byte(m.id))
		}
	}
	return needed, cmp.Or(err, ctx.Err())
}

// gcRunning reports whether a git gc is running. It fails if an object that it has listed is deleted.
func (s *Store) gcRunning() bool { return newerThan(s.gitPath("gc.pid"), longestGC) }

func newerThan(path string, limit time.Duration) bool {
	info, err := os.Lstat(path)
	return err == nil && age(info.ModTime()) < limit
}

// age is never negative, so that setting the clock back cannot stop collection.
func age(t time.Time) time.Duration { return time.Since(t).Abs() }
