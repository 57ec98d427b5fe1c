package refstore

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// version is a blob that was written for a name. Each has a marker file in the
// folder of its state. The marker's time says when the version entered that
// state. The marker is empty unless someone else wants the object in git too.
type version struct {
	name string
	id   ID
}

type state string

const (
	pending    state = "pending" // written, and not known to have become the ref's value
	live       state = "live"    // the ref's value, which a collection need not look at
	superseded state = "spent"   // no longer the ref's value
	prepared   state = "intent"  // about to become the ref's value; this marker becomes the ref's lock
)

// marker is a version's marker file as it was found.
type marker struct {
	version
	state state
	info  fs.FileInfo
}

const maxPrevious = 5

// Previous returns the last few superseded versions of name that have not been
// collected yet, newest first.
func (s *Store) Previous(ctx context.Context, name string) ([]Blob, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	current, _ := s.Resolve(ctx, name) // a repair asks precisely when the ref is damaged
	// A version still marked live was replaced by someone other than us.
	markers, err := s.markers(live, superseded)
	if err != nil {
		return nil, err
	}
	var blobs []Blob
	for _, m := range markers {
		if m.name != name || m.id == current || len(blobs) == maxPrevious {
			continue
		}
		if data, err := s.readCopy(m.id); err == nil {
			blobs = append(blobs, Blob{ID: m.id, Data: data})
		}
	}
	return blobs, nil
}

func (s *Store) stateDir(in state) string { return filepath.Join(s.dir, string(in)) }

func (s *Store) markerPath(v version, in state) string {
	return filepath.Join(s.stateDir(in), strings.ReplaceAll(v.name, "/", "+")+"@"+string(v.id))
}

// markers lists the versions in each of the states in turn, newest first.
func (s *Store) markers(states ...state) ([]marker, error) {
	var all []marker
	for _, in := range states {
		entries, err := os.ReadDir(s.stateDir(in))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		start := len(all)
		for _, entry := range entries {
			name, id, _ := strings.Cut(entry.Name(), "@")
			if info, err := entry.Info(); err == nil && s.repo.Format.IsID(id) {
				all = append(all, marker{version{strings.ReplaceAll(name, "+", "/"), ID(id)}, in, info})
			}
		}
		slices.SortFunc(all[start:], func(a, b marker) int { return b.info.ModTime().Compare(a.info.ModTime()) })
	}
	return all, nil
}

// markPending makes a new version's marker. That comes before its other files, so
// that whatever a killed writer leaves can be found.
func (s *Store) markPending(v version) error {
	f, err := s.files.create(s.markerPath(v, pending), 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return f.Close()
}

func (s *Store) markNotOurs(v version, in state) error { return os.Truncate(s.markerPath(v, in), 1) }

// touchMarker and moveMarker ignore errors, which cost a little disk and no data.
func (s *Store) touchMarker(v version, in state) {
	path := s.markerPath(v, in)
	if os.Chtimes(path, time.Time{}, time.Now()) != nil {
		// Only a file's owner may set its time, but truncating it does so too.
		if info, err := os.Lstat(path); err == nil {
			_ = os.Truncate(path, info.Size())
		}
	}
}

func (s *Store) moveMarker(v version, from, to state) {
	_ = s.files.rename(s.markerPath(v, from), s.markerPath(v, to))
}

// markSuperseded starts the grace period of a version that is about to be superseded.
func (s *Store) markSuperseded(ctx context.Context, v version) {
	for _, in := range []state{live, pending, superseded} {
		info, err := os.Lstat(s.markerPath(v, in))
		if err != nil {
			continue
		}
		if in == superseded && s.checkUnchanged(ctx, v.name, v.id) != nil {
			return // the swap is stale, and must not make an old version look recent
		}
		if !s.mayDeleteObject(marker{v, in, info}) && !s.removeIfCorrupt(v.id) {
			_ = s.markNotOurs(v, in)
		}
		s.touchMarker(v, in)
		s.moveMarker(v, in, superseded)
		return
	}
}

// mayDeleteObject reports whether we wrote the loose object and nobody has wanted
// it since. Asked to store the same bytes, git renews the object's time.
func (s *Store) mayDeleteObject(m marker) bool {
	object, err := os.Lstat(s.objectPath(m.id))
	return m.info.Size() == 0 && (err != nil || !object.ModTime().After(m.info.ModTime()))
}

func (s *Store) corrupt(id ID) bool {
	_, err := readLoose(s.objectPath(id), plumbing.BlobObject)
	return errors.Is(err, errCorrupt)
}

// removeIfCorrupt removes a loose object that is of no use to anyone. Git gc dies on such
// a one, even if no ref names it.
func (s *Store) removeIfCorrupt(id ID) (removed bool) {
	if !s.corrupt(id) {
		return false
	}
	if _, err := s.readCopy(id); err != nil { // usually the same file, from which it would be restored
		_ = os.Remove(s.copyPath(id))
	}
	return os.Remove(s.objectPath(id)) == nil
}
