// Package memo owns the files in the private folder, .git/dibs, other than those
// of the ref store: caches, what each agent has been told, and when it was seen.
//
// The folder may be read-only, or be deleted at any time. So a missing memo reads
// as empty, and callers usually ignore a failure to write one.
package memo

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Kind is a folder of memos that serve one purpose.
type Kind string

// The kinds of memo. [Folder.Tidy] and [Folder.Trim] keep them from piling up.
const (
	Told      Kind = "told"      // something that has been said to an agent
	Wrote     Kind = "wrote"     // who has changed which lines of a file
	Made      Kind = "made"      // who made a commit or a stash entry
	Session   Kind = "session"   // where a session is, and what it has yet to hear
	When      Kind = "when"      // an empty file whose time is all that matters
	Index     Kind = "index"     // the index of a version of the ledger
	Handoff   Kind = "memos"     // what one hook leaves for a later one
	Collide   Kind = "collide"   // what each piece of work was last found to collide with
	Landing   Kind = "landing"   // the branches that wait to land, and what became of them
	Results   Kind = "results"   // whether a tree passed, and the log
	seen      Kind = "seen"      // an agent's name, touched at each of its calls
	tickets   Kind = "waiting"   // a file that a waiter keeps locked
	temporary Kind = "temporary" // the path of a folder that a running process uses
	answers   Kind = "cache/git"
)

// A Folder is a repository's private folder.
type Folder string

// Of returns the private folder that all of a repository's worktrees share.
func Of(repo *gitrepo.Repo) Folder { return At(repo.CommonDir) }

// At returns the private folder in a git folder.
func At(gitDir string) Folder { return Folder(filepath.Join(gitDir, "dibs")) }

// File returns the memo of a kind that is kept under a key.
func (f Folder) File(kind Kind, key ...string) File {
	sum := sha256.Sum256([]byte(strings.Join(key, "\x00")))
	return File(filepath.Join(string(f), string(kind), hex.EncodeToString(sum[:12])))
}

// Named returns a memo of which there is only one. It is never tidied away.
func (f Folder) Named(name string) File { return File(filepath.Join(string(f), name)) }

// CacheDir returns the folder for caches that other packages fill and empty.
func (f Folder) CacheDir() string { return string(f.Named("cache")) }

// RemoveIf removes the memos of a kind that are stale.
func (f Folder) RemoveIf(kind Kind, stale func(File) bool) {
	for _, file := range f.Files(kind) {
		if stale(file) {
			file.Remove()
		}
	}
}

// Files returns all the memos of a kind.
func (f Folder) Files(kind Kind) (files []File) {
	entries, _ := os.ReadDir(string(f.Named(string(kind))))
	for _, e := range entries {
		files = append(files, f.Named(filepath.Join(string(kind), e.Name())))
	}
	return files
}

// A File is the path of one memo, which need not exist.
type File string

// Bytes returns the memo's content.
func (f File) Bytes() []byte {
	data, _ := os.ReadFile(string(f))
	return data
}

// Read returns the memo's content as text.
func (f File) Read() string { return string(f.Bytes()) }

// WriteBytes replaces the memo's content in place, so a reader may see part of it.
func (f File) WriteBytes(data []byte) error {
	return f.create(func() error { return os.WriteFile(string(f), data, 0o666) })
}

// Replace is WriteBytes for a memo that must never be read in part. The caller holds
// a lock, or does not mind whose version is left.
func (f File) Replace(data []byte) {
	if draft := f + File("."+rand.Text()); draft.WriteBytes(data) != nil || os.Rename(string(draft), string(f)) != nil {
		draft.Remove()
	}
}

// Overwrite is WriteBytes for JSON that is written at every hook, under a lock. It pads the
// data with spaces, since ext4 sends a file that is emptied or replaced to the disk at once.
func (f File) Overwrite(data []byte) {
	_ = f.create(func() error {
		file, err := os.OpenFile(string(f), os.O_CREATE|os.O_WRONLY, 0o666)
		if err != nil {
			return err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil {
			data = append(data, bytes.Repeat([]byte(" "), max(0, int(info.Size())-len(data)))...)
		}
		_, err = file.Write(data)
		return err
	})
}

// Lock waits until no other process has the memo locked. It returns at once if the
// folder is read-only.
func (f File) Lock() (unlock func()) {
	lock := flock.New(string(f), flock.SetPermissions(0o666))
	_ = f.create(lock.Lock)
	return func() { _ = lock.Close() }
}

// Await is Lock for a wait that may be long, and a lock that cannot be done without.
// It calls waiting first, if it has to wait.
func (f File) Await(ctx context.Context, waiting func()) (unlock func(), _ error) {
	lock, locked := flock.New(string(f), flock.SetPermissions(0o666)), false
	err := f.create(func() (err error) {
		locked, err = lock.TryLock()
		return err
	})
	if err == nil && !locked {
		waiting()
		_, err = lock.TryLockContext(ctx, 10*time.Millisecond)
	}
	return func() { _ = lock.Close() }, err
}

// Append adds to the memo's content, if it can. What one call adds stays in one piece.
func (f File) Append(data []byte) {
	_ = f.create(func() error {
		file, err := os.OpenFile(string(f), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666)
		if err == nil {
			_, _ = file.Write(data)
			err = file.Close()
		}
		return err
	})
}

// Take returns the memo's content and removes it. Of two callers at once, only one gets it.
func (f File) Take() []byte {
	taken := f + File("."+rand.Text())
	if os.Rename(string(f), string(taken)) != nil {
		return nil
	}
	defer taken.Remove()
	return taken.Bytes()
}

// Write is WriteBytes for text that can be done without.
func (f File) Write(text string) { _ = f.WriteBytes([]byte(text)) }

// Remove reports whether it removed the memo.
func (f File) Remove() bool { return os.Remove(string(f)) == nil }

// First makes an empty memo, and reports whether there was none yet. Of two
// processes that ask at once, only one is first.
func (f File) First() bool {
	return !errors.Is(f.create(func() error {
		file, err := os.OpenFile(string(f), os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return err
		}
		return file.Close()
	}), fs.ErrExist)
}

// Exists reports whether the memo is there.
func (f File) Exists() bool { return !f.Time().IsZero() }

// Touch sets the memo's time, and makes it if need be. It reports whether it did.
func (f File) Touch(now time.Time) (made bool) {
	if made = os.Chtimes(string(f), now, now) != nil; made {
		f.First()
		_ = os.Chtimes(string(f), now, now)
	}
	return made
}

// Time returns when the memo was last written or touched, or the zero time.
func (f File) Time() time.Time {
	info, err := os.Stat(string(f))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime().UTC().Truncate(time.Millisecond)
}

// Within reports whether the memo's time lies in the last d. A time in the
// future, from before the clock was set back, does not.
func (f File) Within(d time.Duration, now time.Time) bool {
	age := now.Sub(f.Time())
	return 0 <= age && age < d
}

// create runs op, and again if the memo's folder had to be made first.
func (f File) create(op func() error) error {
	err := op()
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(string(f)), 0o777) == nil {
		return op()
	}
	return err
}
