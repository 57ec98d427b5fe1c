package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/git-dibs/git-dibs/hooks/install"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

func uninstallCommand() command {
	return command{
		name: "uninstall", repairs: true, json: jsonOf[install.Report](),
		summary: "Remove dibs from this repository",
		about: `Removes the hooks, the MCP servers and the block in AGENTS.md, the scratch
checkout, the saved copies of uncommitted work, and every lease, note and event in this clone.
It stops sharing, and leaves the remote as it is.
Lessons are kept.

A client that is still running goes on calling its hooks. If there may be one,
the file .git/dibs-uninstalled is left to keep them idle, until the next 'init'
or 'hook install'.`,
		define: func(a *app, f *flagSet) action {
			yes := f.BoolP("yes", "y", false, "do not ask")
			return func(ctx context.Context, _ []string) error {
				repo, in, err := a.installer()
				if err != nil {
					return err
				}
				if err := a.confirm(*yes, "remove dibs's hooks, every agent's leases and notes, and the saved copies of uncommitted work"); err != nil {
					return err
				}
				// Hooks go first, or one could write the refs again.
				err = errors.Join(in.RemoveAll(ctx), a.destroyBoard(ctx))
				worktrees, listErr := repo.Worktrees()
				for _, w := range worktrees {
					if dir := lessonsDir(w.Root); removeIfEmpty(dir) {
						removeIfEmpty(filepath.Dir(dir))
					}
				}
				if err = errors.Join(err, listErr); err != nil {
					return a.showSetUp(in.Report(), "", err)
				}
				return show(a, in.Report(), func() {
					a.printSetUp(in.Report())
					a.say(a.Stdout, "removed", "all leases, notes and events, and the saved copies of uncommitted work")
					if mark := board.UninstallMark(repo); mark.Read() != "" {
						a.say(a.Stdout, "hint", "a coding client may still be running, so "+prose.Line(mark.Path())+" keeps its hooks idle; delete that once it is closed")
					}
				})
			}
		},
	}
}

// destroyBoard does not use a.open. That would look for notices when the command
// ends, and so create the private folder again.
func (a *app) destroyBoard(ctx context.Context) error {
	b, err := board.Open(ctx, a.boardOptions())
	if err != nil {
		return err
	}
	a.warn(b.Unshare(ctx)) // damaged state must not stand in the way of its removal
	return b.Destroy(ctx)
}

// checkUninstallMark finds dibs back in use without an install, as when a pull has brought its hooks.
func (d *diagnosis) checkUninstallMark(ctx context.Context, repo *gitrepo.Repo) {
	mark := board.UninstallMark(repo)
	if mark.Read() == "" {
		return
	}
	if leases, _ := repo.Resolve(ctx, "refs/dibs/leases"); len(d.Installed) > 0 || leases != "" {
		d.add("the hooks do nothing, because git-dibs was uninstalled here", "delete "+mark.Path(),
			func(context.Context) error { return os.Remove(mark.Path()) })
	}
}

func removeIfEmpty(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && os.Remove(dir) == nil
}
