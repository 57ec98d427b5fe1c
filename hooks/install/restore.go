package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// SetUpWorktree gives this worktree the personal files that it lacks: all of them
// if it is new, or those that git has deleted. It also sees to it that hiding them
// from git costs the user nothing. Hooks call it often, so the report's Todo has only news.
func (in *Installer) SetUpWorktree(ctx context.Context) error {
	if in.root == "" || len(in.record.Hooks)+len(in.record.Servers) == 0 {
		return nil
	}
	err := in.restoreGitHooks(ctx)
	in.report.Todo = nil
	err = errors.Join(err, in.protectHidden(ctx, in.root))
	news := in.report.Todo
	firstTime := os.Mkdir(in.seenMark(in.root), 0o700) == nil
	waiting, restoreErr := in.restoreClientFiles(ctx)
	in.report.Todo = news
	if firstTime && len(waiting) > 0 {
		in.report.todo(fmt.Sprintf("%s has no dibs hooks here yet: copy or link your own settings from another worktree, or run 'git dibs doctor --fix'",
			strings.Join(waiting, " and ")))
	}
	return in.finish(err, restoreErr)
}

// seenMark is there once a hook has set up the worktree at root.
func (in *Installer) seenMark(root string) string {
	return filepath.Join(in.repos[root].GitDir, "dibs-seen")
}

func (in *Installer) restoreGitHooks(ctx context.Context) error {
	dir, err := in.hooksDir(in.root)
	if err != nil {
		return err
	}
	for _, name := range in.wantedGitHooks(dir, in.record.Hooks.has(GitHooks)) {
		if path := filepath.Join(dir, name); in.rootOf(dir) == in.root && !exists(path) && !in.stashed(ctx, path) {
			err = errors.Join(err, in.installGitHook(ctx, Personal, dir, name))
		}
	}
	return errors.Join(err, in.shareWithLFS(ctx, dir))
}

// restoreClientFiles returns the clients that go unguarded while it waits for the user's own files.
func (in *Installer) restoreClientFiles(ctx context.Context) (waiting []string, err error) {
	// By its first commit, a worktree has had whatever set-up the user gives it.
	isNew := in.repo.ID != "" && !exists(filepath.Join(in.repo.GitDir, "COMMIT_EDITMSG"))
	restore := func(c client, file string, a addition, add func(context.Context, client, string) error) (awaited bool) {
		switch path := filepath.Join(in.root, file); {
		case exists(path):
			// The user's set-up may have brought a file from elsewhere. If it cannot be changed, doctor says so.
			if isNew && !contains(path, a) {
				_ = add(ctx, c, in.root)
			}
		case in.rootOf(resolve(path)) == "": // doctor says that too
		case isNew && in.userMayBring(ctx, file):
			return true
		case !in.stashed(ctx, path):
			err = errors.Join(err, add(ctx, c, in.root))
		}
		return false
	}
	for _, c := range clients() {
		// Check before writing the hooks, which may go into the same file.
		lacksServer := !exists(filepath.Join(in.root, c.serverFile))
		if in.record.Hooks.has(c.name) && restore(c, c.personalFile, c.hooks(in.bin, Personal), in.addHooks) && !in.isGuarded(c, in.root) {
			waiting = append(waiting, c.title)
		}
		switch path := filepath.Join(in.root, c.serverFile); {
		case !in.record.Servers.has(c.name):
		case lacksServer && exists(path):
			err = errors.Join(err, in.addServer(ctx, c, in.root))
		default:
			restore(c, c.serverFile, c.server(in.bin), in.addServer)
		}
	}
	return waiting, err
}

// userMayBring reports whether the user's own set-up of this worktree may still copy or
// link file, or a folder above it. Such a step usually skips what exists. The sign is that
// the main worktree, or in a bare repository any other, has untracked files of theirs there.
func (in *Installer) userMayBring(ctx context.Context, file string) bool {
	name := file
	for dir := path.Dir(file); dir != "." && !exists(filepath.Join(in.root, dir)); dir = path.Dir(dir) {
		name = dir
	}
	sources := in.roots
	if in.linkedToMain(in.root) {
		sources = sources[:1]
	}
	// What OpenCode and the Finder leave in a folder is not the user's.
	pathspecs := []string{":(literal)" + name}
	for _, generated := range []string{"node_modules", "package.json", "package-lock.json", "bun.lock", ".gitignore", ".DS_Store"} {
		pathspecs = append(pathspecs, ":(exclude,literal)"+path.Join(name, generated))
	}
	return slices.ContainsFunc(sources, func(root string) bool {
		if root == in.root || !exists(filepath.Join(root, name)) {
			return false
		}
		files, _ := in.repos[root].Files(ctx, gitrepo.FileQuery{Pathspecs: pathspecs, Untracked: true, Ignored: true})
		return slices.ContainsFunc(files, func(file string) bool {
			return !strings.HasSuffix(file, "/") && !in.Owns(filepath.Join(root, file)) // a nested checkout ends in a slash
		})
	})
}

// stashed reports whether 'git stash --all' has just taken the file at path.
// Git would refuse to bring it back over a new one.
func (in *Installer) stashed(ctx context.Context, path string) bool {
	_, rel, ok := in.inWorktree(path)
	if stash, _ := in.repo.Resolve(ctx, "refs/stash"); ok && stash != "" {
		files, _ := in.repo.Files(ctx, gitrepo.FileQuery{From: stash + "^3", Pathspecs: []string{":(literal)" + rel}})
		return len(files) > 0
	}
	return false
}
