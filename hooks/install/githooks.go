package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// hooksDir is where git looks for the hooks of the worktree at root.
func (in *Installer) hooksDir(root string) (string, error) {
	config, err := in.repos[root].Config()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(in.commonDir, "hooks")
	for _, value := range config.All("core.hooksPath") {
		dir = cmp.Or(value, dir) // Gemini CLI empties it, for its own shell only
	}
	switch {
	case strings.HasPrefix(dir, "~"):
		dir = filepath.Join(in.home(), dir[1:])
	case !filepath.IsAbs(dir) && dir[0] != '/':
		dir = filepath.Join(root, dir)
	}
	return resolve(filepath.Clean(dir)), nil
}

// hooksPerWorktree reports whether git's hooks lie among a worktree's files.
func (in *Installer) hooksPerWorktree() bool {
	dir, _ := in.hooksDir(cmp.Or(in.root, in.commonDir))
	_, _, ok := in.inWorktree(dir)
	return ok
}

// hooksDirs is usually one folder, but a relative core.hooksPath gives each worktree its own.
func (in *Installer) hooksDirs(roots []string) (dirs set, err error) {
	if len(roots) == 0 {
		roots = []string{in.commonDir} // a bare repository, with its worktrees to come
	}
	for _, root := range roots {
		dir, dirErr := in.hooksDir(root)
		if err = errors.Join(err, dirErr); dirErr == nil {
			dirs.add(dir)
		}
	}
	return dirs, err
}

// installGitHooks makes git run the named hooks in the worktrees at roots.
func (in *Installer) installGitHooks(ctx context.Context, scope Scope, roots []string, names ...string) error {
	dirs, err := in.hooksDirs(roots)
	for _, dir := range dirs {
		for _, name := range names {
			err = errors.Join(err, in.installGitHook(ctx, scope, dir, name))
		}
	}
	return err
}

func (in *Installer) installGitHook(ctx context.Context, scope Scope, dir, name string) error {
	hook, what := gitHook{name, in.bin.pathPrefix(Personal)}, name+" hook"
	shared := gitHook{name, in.bin.pathPrefix(Team)}
	root := in.rootOf(dir)
	if script := huskyScript(dir, name); scope == Team && script != "" && root == in.root && !contains(script, shared) {
		if err := in.add(script, shared, what); err != nil {
			return err
		}
	}
	path := scriptFor(dir, name)
	if in.wouldRun(dir, name) {
		if content, _ := readFile(path); !hook.block().in(content) || root != in.commonDir || isLink(path) {
			return nil // it already runs, from a line that the user or the team wrote
		}
	}
	byHand := func(why string) error {
		in.report.byHand(fmt.Sprintf("%s: make this the first command of %s:\n%s", why, in.display(path), shared.line()))
		return nil
	}
	if root == "" {
		return byHand("core.hooksPath is outside the repository, where dibs writes nothing")
	}
	if advice := in.managerAdvice(dir, shared); advice != "" && (root == in.root || root == in.commonDir) {
		in.report.todo(advice)
	}
	if other := linkTo(path); other != "" {
		return byHand(other + " is the same script")
	}
	fits := !exists(path) || takesShellLine(path)
	switch {
	case root == in.commonDir && fits:
		return in.add(path, hook, what)
	case root == in.commonDir:
		return in.displace(path, hook)
	case !fits:
		return byHand("it is not a plain shell script")
	case scope == Team && huskyScript(dir, name) == "":
		if root != in.root {
			return nil // that worktree gets it by merging the commit
		}
		return errors.Join(in.unexclude(path), in.add(path, shared, what))
	case in.tracked(ctx, path):
		return byHand("git tracks this hook, so only --team changes it")
	}
	return in.addExcluded(ctx, path, hook, what)
}

// wouldRun reports whether git, looking in dir, would reach dibs's hook.
func (in *Installer) wouldRun(dir, name string) bool {
	hook, script := gitHook{name: name}, scriptFor(dir, name)
	return isExecutable(filepath.Join(dir, name)) &&
		(isExecutable(script) && contains(script, hook) ||
			contains(filepath.Join(dir, name), hook) ||
			slices.ContainsFunc(in.managerConfigs(dir, name), func(config string) bool { return contains(config, hook) }))
}

func (in *Installer) uninstallGitHooks(ctx context.Context, names ...string) error {
	dirs, err := in.hooksDirs(in.roots)
	dirs.add(resolve(filepath.Join(in.commonDir, "hooks"))) // core.hooksPath may have been set since
	for _, dir := range dirs {
		for _, name := range names {
			hook := gitHook{name: name}
			// A hook manager that was installed after dibs may have renamed our hook.
			for _, path := range []string{filepath.Join(dir, name), filepath.Join(dir, name+".legacy"), filepath.Join(dir, name+".old"), huskyScript(dir, name)} {
				switch {
				case path == "" || in.rootOf(path) == "":
				case isForwarder(path):
					err = errors.Join(err, in.restore(path, hook))
				default:
					err = errors.Join(err, in.removeShared(ctx, path, hook, name+" hook"), in.unexclude(path))
				}
			}
		}
	}
	return err
}
