package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Registered worktree is one that git knows of, whether or not its folder is there.
type Registered struct {
	gitrepo.Worktree        // without a Root if the folder cannot be found
	Folder           string // where it is or was; the git folder, if git has not recorded that
}

// Worktrees lists the main worktree, even that of a bare repository, and then the linked ones.
func Worktrees(repo *gitrepo.Repo) ([]Registered, error) {
	present, err := repo.Worktrees()
	if err != nil {
		return nil, err
	}
	linked, err := os.ReadDir(filepath.Join(repo.CommonDir, "worktrees"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	all := []Registered{{Worktree: gitrepo.Worktree{GitDir: repo.CommonDir}}}
	for _, entry := range linked {
		if w := (gitrepo.Worktree{ID: entry.Name(), GitDir: filepath.Join(repo.CommonDir, "worktrees", entry.Name())}); has(w, "HEAD") {
			all = append(all, Registered{Worktree: w})
		}
	}
	for i, w := range all {
		at := slices.IndexFunc(present, func(p gitrepo.Worktree) bool { return p.ID == w.ID })
		switch gitfile := strings.TrimSpace(read(w.Worktree, "gitdir")); {
		case at >= 0:
			all[i] = Registered{present[at], present[at].Root}
		case gitfile == "":
			all[i].Folder = w.GitDir
		case filepath.IsAbs(gitfile):
			all[i].Folder = filepath.Dir(gitfile)
		default:
			all[i].Folder = filepath.Join(w.GitDir, filepath.Dir(gitfile))
		}
	}
	return all, nil
}

// Locked reports whether a worktree has the lock of 'git worktree lock'.
func Locked(w gitrepo.Worktree) bool { return has(w, "locked") }

// UnderWay names what git has begun in a worktree and not finished, or returns "".
func UnderWay(ctx context.Context, repo *gitrepo.Repo) string {
	for _, sign := range [][2]string{
		{"rebase-apply/applying", "git am"},
		{"rebase-apply", "a rebase"},
		{"rebase-merge", "a rebase"},
		{"MERGE_HEAD", "a merge"},
		{"CHERRY_PICK_HEAD", "a cherry-pick"},
		{"REVERT_HEAD", "a revert"},
		{"sequencer", "a cherry-pick or revert"},
		{"BISECT_START", "a bisect"},
		{"index.lock", "a git command"},
	} {
		name, what := sign[0], sign[1]
		inTable := repo.Format.Reftable && strings.HasSuffix(name, "_HEAD")
		if has(repo.Worktree, name) || inTable && command(ctx, repo, "rev-parse", "--quiet", "--verify", name).Run() == nil {
			return what
		}
	}
	return ""
}

// Awaited returns the branches that a rebase or a bisect in a worktree will return to or move.
func Awaited(w gitrepo.Worktree) (branches []string) {
	for _, name := range []string{"rebase-merge/head-name", "rebase-apply/head-name", "rebase-merge/update-refs"} {
		for word := range strings.FieldsSeq(read(w, name)) {
			if branch, ok := strings.CutPrefix(word, "refs/heads/"); ok {
				branches = append(branches, branch)
			}
		}
	}
	return append(branches, strings.Fields(read(w, "BISECT_START"))...)
}

// OwnRefs returns the refs that belong to one worktree, and so end with it.
func OwnRefs(ctx context.Context, repo *gitrepo.Repo) ([]string, error) {
	out, err := output(command(ctx, repo, "for-each-ref", "--format=%(refname)", "refs/worktree"))
	return strings.Fields(out), err
}

// Contents is what a worktree has besides the files of its commit. A folder's name ends in a slash.
type Contents struct {
	Changed, Untracked, Ignored []string
	Submodules                  []string // those that have files, or that have left a repository behind
}

// ContentsOf looks through a worktree. Unlike 'git status', it also compares the files
// that are marked assume-unchanged or skip-worktree.
func ContentsOf(ctx context.Context, repo *gitrepo.Repo) (c Contents, _ error) {
	entries, err := list(ctx, repo, "-c", "core.fsmonitor=false", "status", "--porcelain", "-z", "--no-renames",
		"--untracked-files=normal", "--ignored=matching", "--ignore-submodules=none")
	if err != nil {
		return c, err
	}
	for _, entry := range entries {
		switch path := entry[3:]; entry[0] {
		case '?':
			c.Untracked = append(c.Untracked, path)
		case '!':
			c.Ignored = append(c.Ignored, path)
		default:
			c.Changed = append(c.Changed, path)
		}
	}
	return c, c.addUnwatched(ctx, repo)
}

// addUnwatched adds what is in the places where 'git status' does not look.
func (c *Contents) addUnwatched(ctx context.Context, repo *gitrepo.Repo) error {
	entries, err := list(ctx, repo, "ls-files", "-z", "-v", "--stage")
	if err != nil {
		return err
	}
	var paths []string
	staged, onDisk := map[string]string{}, map[string]Version{}
	for _, record := range entries {
		entry, path, _ := strings.Cut(record, "\t")
		var tag, mode, id string
		if tag, entry, _ = strings.Cut(entry, " "); tag == "H" && !strings.HasPrefix(entry, ModeSubmodule) {
			continue
		}
		if _, err := fmt.Sscan(entry, &mode, &id); err != nil {
			return fmt.Errorf("git ls-files: %q: %w", record, err)
		}
		name := filepath.Join(repo.Root, path)
		switch info, err := os.Lstat(name); {
		case mode == ModeSubmodule:
			if files, _ := os.ReadDir(name); len(files) > 0 {
				c.Submodules = append(c.Submodules, path)
			}
		case err == nil:
			paths, staged[path], onDisk[path] = append(paths, path), id, Version{Mode: ModeOf(info)}
		case !strings.EqualFold(tag, "S") || !errors.Is(err, fs.ErrNotExist): // else a sparse checkout leaves it out
			paths, staged[path] = append(paths, path), id
		}
	}
	if c.Submodules == nil && has(repo.Worktree, "modules") {
		c.Submodules = []string{filepath.Join(repo.GitDir, "modules")}
	}
	err = Hash(ctx, repo, onDisk)
	for _, path := range paths {
		if onDisk[path].ID != staged[path] && !slices.Contains(c.Changed, path) {
			c.Changed = append(c.Changed, path)
		}
	}
	return err
}
