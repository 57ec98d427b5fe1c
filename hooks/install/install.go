// Package install sets up git and coding clients to call git-dibs, checks that
// they still would, and takes it all out again.
//
// Whatever it does is additive and can be repeated. Undoing it gives back the
// same bytes, and nothing outside the repository is ever written.
package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// GitHooks is the target that stands for the pre-commit and post-commit hooks.
const GitHooks = preCommit

// A Scope says whom a set-up is for.
type Scope int

const (
	// Personal set-up reaches every worktree, present or future, and stays out
	// of git status.
	Personal Scope = iota
	// Team set-up writes files in this worktree, to be committed.
	Team
)

var errNoWorktree = errors.New("a bare repository has no files to commit: run this in one of its worktrees")

// An Installer works on one repository. Its methods carry on past a file that
// they must leave alone, and return all the errors together.
type Installer struct {
	repo            *gitrepo.Repo
	root, commonDir string
	roots           []string                 // of all worktrees, the main one first
	repos           map[string]*gitrepo.Repo // by root
	bin             binary
	record          record
	report          Report
}

// New returns an Installer for repo. The executable is the running git-dibs,
// which hooks are given the path of if they would not find it on PATH.
func New(repo *gitrepo.Repo, executable string) (*Installer, error) {
	worktrees, err := repo.Worktrees()
	if err != nil {
		return nil, err
	}
	config, err := repo.Config()
	if err != nil {
		return nil, err
	}
	configured, _ := config.Get(binDirKey)
	in := &Installer{
		repo: repo, root: repo.Root, commonDir: repo.CommonDir,
		repos: map[string]*gitrepo.Repo{repo.CommonDir: repo},
	}
	for _, w := range worktrees {
		in.roots = append(in.roots, w.Root)
		in.repos[w.Root] = repo.In(w)
	}
	if in.root != "" && in.repos[in.root] == nil { // it was moved, and git has not been told
		in.roots, in.repos[in.root] = append(in.roots, in.root), repo
	}
	err = in.loadRecord()
	in.bin = locateBinary(executable, repo.Getenv("PATH"), configured, in.record.OnPath)
	return in, err
}

// Targets lists everything that can be installed.
func Targets() []string {
	names := []string{GitHooks}
	for _, c := range clients() {
		names = append(names, c.name)
	}
	return names
}

// clientsAmong refuses an unknown target before anything has been changed.
func clientsAmong(targets []string) (found []client, err error) {
	for _, name := range targets {
		if c, ok := clientNamed(name); ok {
			found = append(found, c)
		} else if name != GitHooks {
			return nil, fmt.Errorf("unknown target %q: choose from %s", name, strings.Join(Targets(), ", "))
		}
	}
	return found, nil
}

// Detect lists the clients that are on PATH or have left signs in a worktree.
func (in *Installer) Detect() (names []string) {
	for _, c := range clients() {
		found := slices.ContainsFunc(c.programs, func(name string) bool { return lookPath(name, in.repo.Getenv("PATH")) != "" })
		for _, root := range in.roots {
			found = found || slices.ContainsFunc(c.signs, func(sign string) bool { return exists(filepath.Join(root, sign)) })
		}
		if found {
			names = append(names, c.name)
		}
	}
	return names
}

// Install sets up the hooks of each target.
func (in *Installer) Install(ctx context.Context, scope Scope, targets ...string) error {
	chosen, err := clientsAmong(targets)
	if err != nil {
		return err
	}
	if scope == Team && in.root == "" && len(chosen) > 0 {
		return errNoWorktree
	}
	if slices.Contains(targets, GitHooks) {
		if scope == Personal || !in.hooksPerWorktree() {
			in.record.Hooks.add(GitHooks)
		} else if in.record.Hooks.remove(GitHooks) { // the personal files make way for the team's
			err = in.uninstallGitHooks(ctx, preCommit, postCommit)
		}
		err = errors.Join(err, in.installGitHooks(ctx, scope, in.roots, preCommit, postCommit))
	}
	for _, c := range chosen {
		install := in.installPersonal
		if scope == Team {
			install = in.installForTeam
		}
		before := len(in.report.Changes)
		err = errors.Join(err, install(ctx, c))
		if len(in.report.Changes) > before {
			in.report.todo(c.title + ": " + c.trust)
		}
	}
	err = errors.Join(err, in.installCheckoutHooks(ctx))
	if !in.bin.onPath() {
		in.report.todo("put " + program + " on PATH, so that agents can run 'git dibs'")
	}
	return in.finish(err, in.rememberBinary(ctx))
}

// RegisterServer tells each client among the targets of the MCP server. That is
// always for this person alone: a committed entry would show as a broken server
// to every teammate without the binary.
func (in *Installer) RegisterServer(ctx context.Context, targets ...string) error {
	chosen, err := clientsAmong(targets)
	if err != nil {
		return err
	}
	for _, c := range chosen {
		for _, root := range in.roots {
			if path := filepath.Join(root, c.serverFile); !in.registersServerIn(c.serverFile) && contains(path, c.server(in.bin)) {
				in.record.OwnServers.add(in.key(path))
			}
			err = errors.Join(err, in.addServer(ctx, c, root))
		}
		in.record.Servers.add(c.name)
	}
	return in.finish(err, in.installCheckoutHooks(ctx))
}

// Uninstall removes each target's hooks, in either scope, and its MCP server.
func (in *Installer) Uninstall(ctx context.Context, targets ...string) error {
	chosen, err := clientsAmong(targets)
	if err != nil {
		return err
	}
	err = in.protectHidden(ctx, in.roots...)
	for _, c := range slices.Backward(chosen) {
		err = errors.Join(err, in.removeServer(ctx, c), in.removeHooks(ctx, c))
	}
	if slices.Contains(targets, GitHooks) {
		in.record.Hooks.remove(GitHooks)
		err = errors.Join(err, in.uninstallGitHooks(ctx, preCommit, postCommit))
	}
	if !in.needsPostCheckout() {
		err = errors.Join(err, in.uninstallGitHooks(ctx, postCheckout, postMerge))
	}
	if len(in.record.Hooks)+len(in.record.Servers) == 0 && err == nil {
		err = os.RemoveAll(filepath.Join(in.commonDir, sparesName))
		for _, root := range in.roots {
			err = errors.Join(err, os.RemoveAll(in.seenMark(root)))
		}
	}
	if len(in.Installed()) == 0 {
		err = errors.Join(err, in.forgetBinary(ctx))
	}
	return in.finish(err)
}

// RemoveAll removes everything that this package can install.
func (in *Installer) RemoveAll(ctx context.Context) error {
	err := in.Uninstall(ctx, Targets()...)
	for _, root := range in.roots {
		err = errors.Join(err, in.removeShared(ctx, filepath.Join(root, agentsFile), agentsBlock(), "instructions for agents"))
	}
	err = errors.Join(err, in.remove(in.excludeFile(), commentBlock(""), ""), in.forgetBinary(ctx))
	if err == nil { // otherwise a second try will need it
		in.record = record{}
	}
	return in.finish(err)
}

func (in *Installer) finish(errs ...error) error {
	return errors.Join(append(errs, in.saveRecord())...)
}

// needsPostCheckout reports whether a new worktree would lack personal files.
func (in *Installer) needsPostCheckout() bool {
	return len(in.record.Servers) > 0 || slices.ContainsFunc(in.record.Hooks, func(target string) bool {
		return target != GitHooks || in.hooksPerWorktree()
	})
}

func (in *Installer) installCheckoutHooks(ctx context.Context) error {
	dirs, err := in.hooksDirs(in.roots)
	for _, dir := range dirs {
		for _, name := range in.wantedGitHooks(dir, false) {
			err = errors.Join(err, in.installGitHook(ctx, Personal, dir, name))
		}
	}
	return err
}

// wantedGitHooks lists the hooks that dir should have.
func (in *Installer) wantedGitHooks(dir string, commitHooks bool) (names []string) {
	if commitHooks {
		names = []string{preCommit, postCommit}
	}
	if in.needsPostCheckout() {
		names = append(names, postCheckout)
		// This one only says sooner what the next hook would say, so it is not worth a step by hand.
		if path := filepath.Join(dir, postMerge); in.rootOf(dir) == in.commonDir && (!exists(path) || takesShellLine(path) && linkTo(path) == "" && !isLefthook(path)) {
			names = append(names, postMerge)
		}
	}
	return names
}

// rememberBinary tells hooks where the program is. A folder on PATH is preferred to the
// one that it links to, which a package manager changes at each upgrade.
func (in *Installer) rememberBinary(ctx context.Context) error {
	in.record.OnPath = in.bin.dir == "" && in.bin.onPath()
	return in.setBinDir(ctx, shellDir(cmp.Or(in.bin.dir, in.bin.pathDir)))
}

func (in *Installer) forgetBinary(ctx context.Context) error {
	in.record.OnPath = false
	return in.setBinDir(ctx, "")
}

func (in *Installer) setBinDir(ctx context.Context, dir string) error {
	if dir == in.bin.configured {
		return nil
	}
	in.bin.configured = dir
	return in.repo.SetConfig(ctx, binDirKey, dir)
}
