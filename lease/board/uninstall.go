package board

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/verify"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// ErrUninstalled is what [Open] returns to a hook while there is an [UninstallMark].
var ErrUninstalled = errors.New("git-dibs has been uninstalled from this repository")

const uninstallMarkText = "git-dibs was uninstalled while a coding client was running, and this file keeps its hooks idle.\n" +
	"Delete it once that client has been closed.\n"

// UninstallMark returns the one file that [Board.Destroy] may leave, beside the private
// folder. A running client goes on calling the hooks and the MCP server that it read at
// its start, and they do nothing until the mark is removed.
func UninstallMark(repo *gitrepo.Repo) Memo {
	return Memo{memo.File(filepath.Join(repo.CommonDir, "dibs-uninstalled"))}
}

// Destroy removes every lease, note and event from the repository, the saved
// copies, and all that was cached. It leaves the lessons, and the remote. If a
// client may still be running, it leaves an [UninstallMark].
func (b *Board) Destroy(ctx context.Context) error {
	all, err := b.state.Paths.Worktrees()
	if err != nil {
		return err
	}
	if v, err := b.state.Read(ctx); err == nil && v.ClientMayBeRunning() {
		UninstallMark(b.Repo()).Write(uninstallMarkText)
	}
	if err := errors.Join(b.state.Refs.Destroy(ctx), verify.Destroy(b.Repo())); err != nil {
		return err
	}
	for _, w := range all {
		if err := memo.At(w.GitDir).Destroy(); err != nil {
			return fmt.Errorf("removing what was kept for a worktree: %w", err)
		}
	}
	return nil
}
