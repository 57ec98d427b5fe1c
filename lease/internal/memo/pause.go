package memo

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// pause holds the time at which a pause ends, or nothing if it has no end. It is
// in the worktree's own git folder, so that it goes when the worktree does.
func pause(w gitrepo.Worktree) File { return At(w.GitDir).Named("paused") }

// Pause pauses a worktree for d, or until [Resume] if d is zero.
func Pause(w gitrepo.Worktree, d time.Duration, now time.Time) error {
	var until []byte
	if d > 0 {
		until = now.Add(d).AppendFormat(nil, time.RFC3339Nano)
	}
	return pause(w).WriteBytes(until)
}

// Resume ends a worktree's pause, if it has one.
func Resume(w gitrepo.Worktree) error {
	if err := os.Remove(string(pause(w))); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Paused reports whether a worktree is paused.
func Paused(w gitrepo.Worktree, now time.Time) bool {
	data, err := os.ReadFile(string(pause(w)))
	if err != nil {
		return false
	}
	until, err := time.Parse(time.RFC3339Nano, string(data))
	return err != nil || now.Before(until)
}

// Destroy removes a private folder, with all that is in it.
func (f Folder) Destroy() error { return os.RemoveAll(string(f)) }
