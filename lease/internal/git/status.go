package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// Status returns the files under paths that may differ from HEAD, staged or not.
// One that is not staged has only its mode, until [Hash].
func Status(ctx context.Context, repo *gitrepo.Repo, paths []string) (map[string]Version, error) {
	args := []string{"status", "--porcelain=v2", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty"}
	entries, err := list(ctx, repo, append(args, pathspecs(paths)...)...)
	if err != nil {
		return nil, fmt.Errorf("in %s: %w", repo.Root, err)
	}
	files := map[string]Version{}
	for _, record := range entries {
		if path, file, ok := parseStatus(repo.Root, record); ok {
			files[path] = file
		}
	}
	return files, nil
}

// Scans remembers the [Status] of whole worktrees, for a hook in which several jobs need
// it at one moment. A nil Scans remembers nothing.
type Scans struct{ byRoot sync.Map }

// Status is [Status] for a whole worktree. The result must not be changed.
func (s *Scans) Status(ctx context.Context, repo *gitrepo.Repo) (map[string]Version, error) {
	scan := func() (map[string]Version, error) { return Status(ctx, repo, nil) }
	if s == nil {
		return scan()
	}
	once, _ := s.byRoot.LoadOrStore(repo.Root, sync.OnceValues(scan))
	return once.(func() (map[string]Version, error))()
}

func parseStatus(root, record string) (path string, file Version, ok bool) {
	var mode string
	switch kind, rest, _ := strings.Cut(record, " "); kind {
	case "1": // XY sub mH mI mW hH hI path
		fields := strings.SplitN(rest, " ", 8)
		if path, mode = fields[7], fields[4]; fields[0][1] == '.' {
			return path, parseVersion(fields[3], fields[6]), true
		}
	case "u": // XY sub m1 m2 m3 mW h1 h2 h3 path
		fields := strings.SplitN(rest, " ", 10)
		path, mode = fields[9], fields[5]
	case "?":
		info, err := os.Lstat(filepath.Join(root, rest))
		if err != nil || ModeOf(info) == "" { // a repository within, for one
			return "", Version{}, false
		}
		path, mode = rest, ModeOf(info)
	default:
		return "", Version{}, false
	}
	return path, parseVersion(mode, ""), mode != ModeSubmodule
}

// Staged returns the versions that a worktree's index holds, conflicts aside.
func Staged(ctx context.Context, repo *gitrepo.Repo, paths []string) (map[string]Version, error) {
	entries, err := list(ctx, repo, append([]string{"ls-files", "-z", "--stage"}, pathspecs(paths)...)...)
	files := map[string]Version{}
	for _, record := range entries {
		entry, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(entry); len(fields) == 3 && fields[2] == "0" {
			files[path] = Version{fields[0], fields[1]}
		}
	}
	return files, err
}

// Untracked says which untracked files to list.
type Untracked string

// The choices of untracked files.
const (
	NoUntracked     Untracked = "no"
	InTrackedFolder Untracked = "normal"
	AllUntracked    Untracked = "all"
)

// A Dirty file has uncommitted changes of one or more kinds.
type Dirty struct {
	Path                        string
	Staged, Unstaged, Untracked bool
}

// DirtyFiles is a status for pathspecs that someone typed in dir, and that may be globs.
func DirtyFiles(ctx context.Context, repo *gitrepo.Repo, dir string, pathspecs []string, untracked Untracked) (files []Dirty, _ error) {
	args := []string{"status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all", "--untracked-files=" + string(untracked), "--"}
	cmd := command(ctx, repo, append(args, pathspecs...)...)
	cmd.Dir, cmd.Env = dir, append(cmd.Env, "GIT_LITERAL_PATHSPECS=0")
	out, err := output(cmd)
	for _, e := range records(out) {
		if len(e) > 3 && !strings.HasSuffix(e, "/") {
			files = append(files, Dirty{e[3:], e[0] != ' ', e[1] != ' ', e[0] == '?'})
		}
	}
	return files, err
}

// CheckedOut is false before a worktree's first checkout, when it looks as if it
// had deleted everything.
func CheckedOut(w gitrepo.Worktree) bool { return has(w, "index") }

// Sparse reports whether a file that a worktree lacks may only have been left out.
func Sparse(w gitrepo.Worktree) bool { return has(w, "info/sparse-checkout") }
