package install

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
)

func (in *Installer) installForTeam(ctx context.Context, c client) (err error) {
	// Remove personal copies of the same file first. They are untracked, and
	// would be in the way when their worktrees merge the team's file.
	if c.personalFile == c.teamFile && in.record.Hooks.has(c.name) {
		if c.serverFile == c.teamFile {
			err = in.removeServer(ctx, c)
		}
		err = errors.Join(err, in.removeHooks(ctx, c))
	}
	path := filepath.Join(in.root, c.teamFile)
	err = errors.Join(err, in.unexclude(path), in.add(path, c.hooks(in.bin, Team), c.title+" hooks"))
	if ignored, _ := in.repo.Ignored(ctx, c.teamFile); ignored {
		in.report.todo(fmt.Sprintf("git ignores %s: to share it, run 'git add --force %[1]s'", c.teamFile))
	}
	return err
}

func (in *Installer) installPersonal(ctx context.Context, c client) (err error) {
	if in.awaitsCommit(ctx, c) {
		in.report.todo(fmt.Sprintf("commit %s, so that %s is guarded in every worktree", c.teamFile, c.title))
		return nil
	}
	in.record.Hooks.add(c.name)
	for _, root := range in.roots {
		err = errors.Join(err, in.addHooks(ctx, c, root))
	}
	// If the client's only hook file is tracked, change it in this worktree alone.
	// Agents in the others would find an uncommitted change that they did not make.
	if path := filepath.Join(in.root, c.personalFile); in.root != "" && !in.hasHooks(c, in.root) && exists(path) && in.tracked(ctx, path) {
		if addErr := in.add(path, c.hooks(in.bin, Team), c.title+" hooks"); addErr != nil {
			return errors.Join(err, addErr)
		}
		in.report.todo(fmt.Sprintf("%s reads hooks only from %s, which git tracks: commit it, so that other worktrees have them too", c.title, c.personalFile))
	}
	return err
}

// awaitsCommit reports whether some worktree has a team hook file that is not
// committed yet, at the path that personal hooks use. Personal files are listed
// in info/exclude, which would hide the team's file from git as well.
func (in *Installer) awaitsCommit(ctx context.Context, c client) bool {
	return c.personalFile == c.teamFile && !in.record.Hooks.has(c.name) && slices.ContainsFunc(in.roots, func(root string) bool {
		if !in.hasHooks(c, root) || in.tracked(ctx, filepath.Join(root, c.teamFile)) {
			return false
		}
		ignored, _ := in.repos[root].Ignored(ctx, c.teamFile)
		return !ignored
	})
}

func (in *Installer) hasHooks(c client, root string) bool {
	hooks := c.hooks(in.bin, Team)
	return contains(filepath.Join(root, c.teamFile), hooks) || contains(filepath.Join(root, c.personalFile), hooks)
}

// isGuarded is hasHooks, and knows which clients also read the main worktree's.
func (in *Installer) isGuarded(c client, root string) bool {
	switch {
	case in.hasHooks(c, root):
		return true
	case !in.linkedToMain(root):
		return false
	case c.name == "claude":
		return contains(filepath.Join(in.roots[0], c.personalFile), c.hooks(in.bin, Personal))
	}
	return c.name == "codex" && exists(filepath.Join(root, ".codex"))
}

func (in *Installer) hasHooksAnywhere(c client) bool {
	return slices.ContainsFunc(in.roots, func(root string) bool { return in.hasHooks(c, root) })
}

// addHooks gives one worktree personal hooks, unless that would change a tracked
// file or repeat the team's.
func (in *Installer) addHooks(ctx context.Context, c client, root string) error {
	hooks, path := c.hooks(in.bin, Personal), filepath.Join(root, c.personalFile)
	if c.personalFile != c.teamFile && contains(filepath.Join(root, c.teamFile), hooks) || in.tracked(ctx, path) {
		return nil
	}
	return in.addExcluded(ctx, path, hooks, c.title+" hooks")
}

func (in *Installer) removeHooks(ctx context.Context, c client) (err error) {
	in.record.Hooks.remove(c.name)
	for _, root := range in.roots {
		for _, file := range slices.Compact([]string{c.personalFile, c.teamFile}) {
			path := filepath.Join(root, file)
			err = errors.Join(err, in.removeShared(ctx, path, c.hooks(in.bin, Team), c.title+" hooks"), in.unexclude(path))
		}
	}
	return err
}

// serverFileIsShared reports whether the file is committed, or about to be.
func (in *Installer) serverFileIsShared(ctx context.Context, c client, root string) bool {
	return in.tracked(ctx, filepath.Join(root, c.serverFile)) || c.serverFile == c.teamFile && in.awaitsCommit(ctx, c)
}

func (in *Installer) addServer(ctx context.Context, c client, root string) error {
	server, path := c.server(in.bin), filepath.Join(root, c.serverFile)
	if !in.serverFileIsShared(ctx, c, root) {
		return in.addExcluded(ctx, path, server, "MCP server")
	}
	if !contains(path, server) {
		in.report.todo(fmt.Sprintf("%s: %s is the team's, so for the MCP tools %s", c.title, c.serverFile, c.addServer))
	}
	return nil
}

func (in *Installer) registersServerIn(file string) bool {
	return slices.ContainsFunc(clients(), func(c client) bool { return c.serverFile == file && in.record.Servers.has(c.name) })
}

// removeServer leaves an entry that the user made, or that another client shares.
func (in *Installer) removeServer(ctx context.Context, c client) (err error) {
	if !in.record.Servers.remove(c.name) || in.registersServerIn(c.serverFile) {
		return nil
	}
	for _, root := range in.roots {
		if path := filepath.Join(root, c.serverFile); !in.record.OwnServers.remove(in.key(path)) && !in.tracked(ctx, path) {
			err = errors.Join(err, in.remove(path, c.server(in.bin), "MCP server"))
		}
		err = errors.Join(err, in.unexclude(filepath.Join(root, c.serverFile)))
	}
	return err
}

// removeShared is remove for an addition that may have been committed. If it
// was, only this worktree's file is changed, and the user is told to commit it.
func (in *Installer) removeShared(ctx context.Context, path string, a addition, what string) error {
	if contains(path, a) && in.committed(ctx, path, a) {
		if in.rootOf(resolve(path)) != in.root {
			return nil
		}
		in.report.todo(fmt.Sprintf("%s is the team's: commit the change, or take it back with 'git restore'", in.display(path)))
	}
	return in.remove(path, a, what)
}
