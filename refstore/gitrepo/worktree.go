package gitrepo

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
)

// Worktree is one checkout of a repository.
type Worktree struct {
	ID     string // its name under worktrees/, or "" for the main worktree
	Root   string // its top folder, or "" in a bare repository
	GitDir string // where its HEAD and index are
}

// Worktrees lists the checkouts whose folders exist, the main one first and jj's
// workspaces last. A bare repository is not a checkout, and is left out.
func (r *Repo) Worktrees() ([]Worktree, error) {
	linked := filepath.Join(r.CommonDir, "worktrees")
	entries, err := os.ReadDir(linked)
	if err != nil && !absent(err) {
		return nil, err
	}
	all := []Worktree{{GitDir: r.CommonDir}}
	for _, entry := range entries {
		all = append(all, Worktree{ID: entry.Name(), GitDir: filepath.Join(linked, entry.Name())})
	}
	found := all[:0]
	for _, w := range all {
		if w.GitDir == r.GitDir && isDir(r.Root) {
			w = r.Worktree // right even if it was moved without telling git
		} else {
			w.Root = r.recordedRoot(w.GitDir)
		}
		if w.Root != "" {
			found = append(found, w)
		}
	}
	return append(found, r.workspaces()...), nil
}

// recordedRoot returns the checkout of gitDir as the repository knows it, or
// "" if there is none. Git does not record it for a --separate-git-dir.
func (r *Repo) recordedRoot(gitDir string) string {
	if gitDir == r.CommonDir {
		if filepath.Base(gitDir) == ".git" {
			return r.configuredRoot(gitDir, filepath.Dir(gitDir))
		}
		return r.configuredRoot(gitDir, "")
	}
	gitfile, err := readLine(filepath.Join(gitDir, "gitdir"))
	if err != nil || gitfile == "" {
		return ""
	}
	gitfile = joinIfRelative(gitDir, gitfile)
	if _, err := os.Lstat(gitfile); err != nil {
		return ""
	}
	root, _ := realPath(filepath.Dir(gitfile), r.CommonDir)
	return root
}

// configuredRoot applies core.bare and core.worktree to the root that the
// layout suggests. In the shared config they apply to the main worktree only.
func (r *Repo) configuredRoot(gitDir, root string) string {
	config := &Config{}
	if gitDir == r.CommonDir {
		config = r.local
	}
	if r.local.Bool("extensions.worktreeConfig") {
		// A damaged file is reported by Config, which reads it too.
		if own, err := ReadConfig(filepath.Join(gitDir, "config.worktree")); err == nil {
			config = &Config{entries: slices.Concat(config.entries, own.entries)}
		}
	}
	if config.Bool("core.bare") {
		return ""
	}
	if dir, ok := config.Get("core.worktree"); ok {
		root, _ = filepath.EvalSymlinks(joinIfRelative(gitDir, dir))
	}
	return root
}

func (w Worktree) runDir() string { return cmp.Or(w.Root, w.GitDir) }
