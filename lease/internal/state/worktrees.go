package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// settleTime is how old a folder's time must be before a further change is sure to move
// it. Some file systems count in steps of two seconds.
const settleTime = 2 * time.Second

// followWorktrees ends the leases of worktrees that have been removed. That changes the
// time of the folder in which git lists them, and the ledger has the time as of the last
// look. So a read usually costs one system call here.
func (s *Store) followWorktrees(v *View) {
	const noFolder = -1 // git removes it with the last linked worktree
	folder, stamp, settled := filepath.Join(s.Repo.CommonDir, "worktrees"), int64(noFolder), true
	if info, err := os.Stat(folder); err == nil {
		stamp, settled = info.ModTime().UnixNano(), time.Since(info.ModTime()) > settleTime
	}
	if stamp == v.Worktrees {
		return
	}
	entries, err := os.ReadDir(folder)
	if v.Worktrees = 0; err != nil && !errors.Is(err, fs.ErrNotExist) {
		return
	}
	names := map[string]bool{"main": true}
	for _, e := range entries {
		names[e.Name()] = true
		if e.Name() == "main" {
			names["main:linked"] = true // as in [paths.Resolver.Name]
		}
	}
	// The leases of a jj workspace, which git does not list, are left to expire.
	v.EndRemoved(func(checkout string) bool { return names[checkout] || strings.HasPrefix(checkout, "jj:") }, v.Now)
	if settled {
		v.Worktrees = stamp
	}
}
