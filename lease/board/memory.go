package board

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/git-dibs/git-dibs/refstore"
)

// memory is the private folder: what was cached, said, and last seen. It may
// be read-only, or deleted at any time, so writing to it never fails a call.
type memory string

// The kinds of thing remembered, each a folder.
const (
	indexes  = "index"
	told     = "told"    // an empty file for each thing said to each agent
	seen     = "seen"    // for each agent, its name, touched at each call
	authors  = "wrote"   // for each edited file, its signature
	tickets  = "waiting" // for each waiter, a file that it keeps locked
	landmark = "when"    // empty files whose times matter
)

// file returns the path under which a key is remembered.
func (m memory) file(kind string, key ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(key, "\x00")))
	return filepath.Join(string(m), kind, hex.EncodeToString(sum[:12]))
}

// create runs op on a path, making its folder if that turns out to be missing.
func create(path string, op func() error) error {
	err := op()
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(path), 0o777) == nil {
		return op()
	}
	return err
}

func (m memory) put(value, kind string, key ...string) {
	path := m.file(kind, key...)
	_ = create(path, func() error { return os.WriteFile(path, []byte(value), 0o666) })
}

func (m memory) get(kind string, key ...string) string {
	data, _ := os.ReadFile(m.file(kind, key...))
	return string(data)
}

func (m memory) forget(kind string, key ...string) { _ = os.Remove(m.file(kind, key...)) }

// first reports whether a key is new, and remembers it. Of two hooks that fire
// at once, only one is first.
func (m memory) first(key ...string) bool {
	path := m.file(told, key...)
	return !errors.Is(create(path, func() error {
		f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return err
		}
		return f.Close()
	}), fs.ErrExist)
}

// known reports whether first has been asked about a key.
func (m memory) known(key ...string) bool { return !m.touched(told, key...).IsZero() }

// touch sets the time of a key's file, which holds the key.
func (m memory) touch(kind, key string, now time.Time) {
	if os.Chtimes(m.file(kind, key), now, now) != nil {
		m.put(key, kind, key)
		_ = os.Chtimes(m.file(kind, key), now, now)
	}
}

// touched returns the time of a key's file, or the zero time.
func (m memory) touched(kind string, key ...string) time.Time {
	info, err := os.Stat(m.file(kind, key...))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime().UTC().Truncate(time.Millisecond)
}

// within reports whether a landmark was touched in the last d. One in the
// future, left before the clock was set back, was not.
func (m memory) within(d time.Duration, name string, now time.Time) bool {
	age := now.Sub(m.touched(landmark, name))
	return 0 <= age && age < d
}

// values returns the contents of a kind's files.
func (m memory) values(kind string) []string {
	var values []string
	entries, _ := os.ReadDir(filepath.Join(string(m), kind))
	for _, e := range entries {
		if data, _ := os.ReadFile(filepath.Join(string(m), kind, e.Name())); len(data) > 0 {
			values = append(values, string(data))
		}
	}
	return values
}

func (m memory) index(id refstore.ID) []byte {
	data, _ := os.ReadFile(m.file(indexes, string(id)))
	return data
}

// keepIndex writes in place: an index has a checksum, and two writers of one
// blob's index write the same bytes.
func (m memory) keepIndex(id refstore.ID, data []byte) {
	path := m.file(indexes, string(id))
	_ = create(path, func() error { return os.WriteFile(path, data, 0o666) })
}

func (m memory) dropIndexes(except refstore.ID) {
	keep := m.file(indexes, string(except))
	m.sweep(indexes, func(path string) bool { return path != keep })
}

// tidy forgets, once a day, what has not been touched for a week.
func (m memory) tidy() {
	now := time.Now()
	if m.within(24*time.Hour, "tidied", now) {
		return
	}
	m.touch(landmark, "tidied", now)
	for _, kind := range []string{told, seen, authors, tickets} {
		m.sweep(kind, func(path string) bool {
			info, err := os.Stat(path)
			return err == nil && now.Sub(info.ModTime()) > 7*24*time.Hour
		})
	}
}

func (m memory) sweep(kind string, stale func(path string) bool) {
	entries, _ := os.ReadDir(filepath.Join(string(m), kind))
	for _, e := range entries {
		if path := filepath.Join(string(m), kind, e.Name()); stale(path) {
			_ = os.Remove(path)
		}
	}
}

// holdTicket shows that a waiter is alive, until drop is called or it dies.
func (m memory) holdTicket(ticket string) (drop func(), err error) {
	lock := flock.New(m.file(tickets, ticket), flock.SetPermissions(0o666))
	return func() {
		_ = lock.Close()
		m.forget(tickets, ticket)
	}, create(lock.Path(), lock.Lock)
}

// waiting reports whether a ticket's holder is alive.
func (m memory) waiting(ticket string) bool {
	lock := flock.New(m.file(tickets, ticket), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && !errors.Is(err, fs.ErrNotExist)
}
