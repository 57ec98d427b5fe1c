package gitrepo

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Conflicted lists the paths that conflict in a merge, rebase, cherry-pick or
// revert in progress, including those that have been resolved and staged since.
func (r *Repo) Conflicted(ctx context.Context) ([]string, error) {
	// A squash leaves only MERGE_MSG. So may a cherry-pick or a revert under reftable.
	signs := []string{"MERGE_HEAD", "MERGE_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"}
	if r.Root == "" || !slices.ContainsFunc(signs, func(name string) bool {
		_, err := os.Lstat(filepath.Join(r.GitDir, name))
		return err == nil
	}) {
		return nil, nil
	}
	out, err := r.Git(ctx, "ls-files", "-z", "--unmerged", "--resolve-undo")
	if err != nil {
		return nil, err
	}
	var paths []string
	for record := range strings.SplitSeq(string(out), "\x00") {
		if _, path, ok := strings.Cut(record, "\t"); ok {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}
