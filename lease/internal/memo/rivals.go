package memo

import (
	"errors"
	"io/fs"
	"os"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// group holds the id of a worktree's group of rivals. Like a pause, it goes when the worktree does.
func group(w gitrepo.Worktree) File { return At(w.GitDir).Named("rivals") }

// Group returns the id of a worktree's group of rivals, or "". The zero worktree has none.
func Group(w gitrepo.Worktree) string {
	if w.GitDir == "" {
		return ""
	}
	return group(w).Read()
}

// SetGroup puts a worktree into a group of rivals, or with "" takes it out.
func SetGroup(w gitrepo.Worktree, id string) error {
	if id != "" {
		return group(w).WriteBytes([]byte(id))
	}
	if err := os.Remove(string(group(w))); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// AreRivals reports whether two different worktrees are in one group.
func AreRivals(a, b gitrepo.Worktree) bool {
	id := Group(a)
	return id != "" && a.GitDir != b.GitDir && id == Group(b)
}
