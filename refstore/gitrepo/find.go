package gitrepo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNotRepository is returned by Find for a folder outside any repository.
var ErrNotRepository = errors.New("not a git repository")

// Find returns the repository that git would use if it ran in dir with the
// environment env. Like git, it refuses a repository that belongs to another
// user unless safe.directory allows it. Unlike git, it also finds the repository
// behind a workspace of jj.
func Find(dir string, env []string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotRepository, err)
	}
	s := search{start: dir, env: env, ownedByUser: ownedByUser}
	r, err := s.discover()
	if err != nil {
		return nil, err
	}
	if root := r.Getenv("GIT_WORK_TREE"); root != "" {
		if r.Root, err = filepath.EvalSymlinks(joinIfRelative(dir, root)); err != nil {
			return nil, fmt.Errorf("GIT_WORK_TREE: %w", err)
		}
	}
	if index := r.Getenv("GIT_INDEX_FILE"); index != "" {
		r.index = joinIfRelative(r.runDir(), index)
	}
	return r, nil
}

type search struct {
	start       string
	env         []string
	ownedByUser func(path string) bool
}

func (s search) getenv(key string) string { return Getenv(s.env, key) }

func (s search) discover() (*Repo, error) {
	if gitDir := s.getenv("GIT_DIR"); gitDir != "" {
		return s.openGitDirVariable(joinIfRelative(s.start, gitDir))
	}
	ceilings := s.ceilings()
	for dir := s.start; ; {
		r, err := s.openIn(dir)
		if r == nil && err == nil {
			r, err = s.openWorkspace(dir)
		}
		if err != nil {
			return nil, err
		}
		if r != nil && (dir == s.start || sameDevice(dir, s.start) || isTrue(s.getenv("GIT_DISCOVERY_ACROSS_FILESYSTEM"))) {
			return r, nil
		}
		parent := filepath.Dir(dir)
		if r != nil || parent == dir || slices.Contains(ceilings, parent) {
			return nil, fmt.Errorf("%w: %s", ErrNotRepository, s.start)
		}
		dir = parent
	}
}

// openGitDirVariable opens the repository that GIT_DIR names.
func (s search) openGitDirVariable(path string) (*Repo, error) {
	r, err := s.openDirOrGitfile(path)
	if err != nil {
		return nil, err
	}
	if r == nil {
		return nil, fmt.Errorf("%w: GIT_DIR is %s", ErrNotRepository, path)
	}
	root := s.start
	if s.getenv("GIT_IMPLICIT_WORK_TREE") == "0" {
		root = ""
	}
	r.Root = r.configuredRoot(r.GitDir, root)
	return r, nil
}

// openIn opens the repository whose worktree or git directory is dir, or else returns nil.
func (s search) openIn(dir string) (*Repo, error) {
	dotGit := filepath.Join(dir, ".git")
	r, err := s.openDirOrGitfile(dotGit)
	if err != nil {
		return nil, err
	}
	if r != nil {
		r.Root = r.configuredRoot(r.GitDir, dir)
		if s.ownedByUser(dir) && s.ownedByUser(dotGit) && (r.GitDir == dotGit || s.ownedByUser(r.GitDir)) {
			return r, nil
		}
		return r, s.askGit(r)
	}
	if r, err = s.openDir(dir); r == nil {
		return nil, err
	}
	r.Root = r.recordedRoot(dir)
	if s.ownedByUser(dir) {
		config, err := r.Config()
		if err != nil {
			return nil, err
		}
		if _, restricted := config.Get("safe.bareRepository"); !restricted {
			return r, nil
		}
	}
	return r, s.askGit(r)
}

// openDirOrGitfile opens a git directory, or the one that a gitfile points to.
func (s search) openDirOrGitfile(path string) (*Repo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil
	}
	if !info.Mode().IsRegular() {
		return s.openDir(path)
	}
	line, err := readLine(path)
	if err != nil {
		return nil, err
	}
	target, ok := strings.CutPrefix(line, "gitdir: ")
	if !ok {
		return nil, fmt.Errorf("%w: %s does not start with \"gitdir: \"", ErrNotRepository, path)
	}
	r, err := s.openDir(joinIfRelative(filepath.Dir(path), target))
	if r == nil && err == nil {
		err = fmt.Errorf("%w: %s points to %s; if that has moved, run 'git worktree repair' there", ErrNotRepository, path, target)
	}
	return r, err
}

// openDir returns nil if gitDir lacks what git expects of a git directory.
func (s search) openDir(gitDir string) (*Repo, error) {
	if _, err := os.Lstat(filepath.Join(gitDir, "HEAD")); err != nil {
		return nil, nil
	}
	gitDir, err := realPath(gitDir, s.start)
	if err != nil {
		return nil, err
	}
	common := gitDir
	if dir := s.getenv("GIT_COMMON_DIR"); dir != "" {
		common = joinIfRelative(s.start, dir)
	} else if dir, err := readLine(filepath.Join(gitDir, "commondir")); err == nil {
		common = joinIfRelative(gitDir, dir)
	}
	if !isDir(filepath.Join(common, "objects")) || !isDir(filepath.Join(common, "refs")) {
		return nil, nil
	}
	if common, err = realPath(common, gitDir); err != nil {
		return nil, err
	}
	return open(gitDir, common, s.env)
}

// askGit leaves it to git whether a doubtful repository may be used.
func (s search) askGit(r *Repo) error {
	cmd := exec.CommandContext(context.Background(), r.git(), "rev-parse", "--git-dir")
	cmd.Dir, cmd.Env = s.start, Detach(s.env)
	_, err := Output(cmd)
	return err
}

func (s search) ceilings() []string {
	var dirs []string
	for _, dir := range filepath.SplitList(s.getenv("GIT_CEILING_DIRECTORIES")) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil && filepath.IsAbs(dir) {
			dirs = append(dirs, resolved)
		}
	}
	return dirs
}
