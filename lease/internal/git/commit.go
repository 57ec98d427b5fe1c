package git

import (
	"context"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// namesOnly makes a diff list just the paths, with a rename as both its names.
func namesOnly(ctx context.Context, repo *gitrepo.Repo, diff []string, revisions ...string) ([]string, error) {
	options := []string{"--name-only", "-z", "--no-renames", "--no-relative", "--ignore-submodules=none"}
	return list(ctx, repo, slices.Concat(diff, options, revisions, []string{"--"})...)
}

// StagedAgainst returns the files in which the index differs from a commit, by default HEAD.
func StagedAgainst(ctx context.Context, repo *gitrepo.Repo, commit ...string) ([]string, error) {
	return namesOnly(ctx, repo, []string{"diff", "--cached"}, commit...)
}

// ChangedBy returns the files in which one commit differs from all its parents, or
// two commits from each other.
func ChangedBy(ctx context.Context, repo *gitrepo.Repo, commits ...string) ([]string, error) {
	return namesOnly(ctx, repo, []string{"diff-tree", "-r", "-c", "--root", "--no-commit-id"}, commits...)
}

// FilesOf returns the paths of all the files in a commit.
func FilesOf(ctx context.Context, repo *gitrepo.Repo, commit string) ([]string, error) {
	return list(ctx, repo, "ls-tree", "-r", "-z", "--name-only", "--full-tree", commit)
}

// MergeHeads returns the commits that a worktree is in the middle of merging.
func MergeHeads(repo *gitrepo.Repo) []string {
	// Even under reftable this is a file, as it can name several commits.
	return slices.DeleteFunc(strings.Fields(read(repo.Worktree, "MERGE_HEAD")), func(id string) bool { return !repo.Format.IsID(id) })
}

// Squashing returns the tip of the branch that "git merge --squash" has staged, or
// "". Only the message that git proposes names it, and that is never translated.
func Squashing(repo *gitrepo.Repo) string {
	log, ok := strings.CutPrefix(read(repo.Worktree, "SQUASH_MSG"), "Squashed commit of the following:\n\ncommit ")
	if tip, _, _ := strings.Cut(log, "\n"); ok && repo.Format.IsID(tip) {
		return tip
	}
	return ""
}

// Rebasing reports whether a worktree is in the middle of a rebase.
func Rebasing(w gitrepo.Worktree) bool { return has(w, "rebase-merge") || has(w, "rebase-apply") }

// Stopped reports whether a merge, cherry-pick, revert or rebase has stopped in a
// worktree, whose files are then partly another's work.
func Stopped(w gitrepo.Worktree) bool {
	return Rebasing(w) || has(w, "MERGE_HEAD") || has(w, "CHERRY_PICK_HEAD") || has(w, "REVERT_HEAD")
}

// BroughtIn returns the files that a stopped merge, cherry-pick or revert changes,
// and whether there is one.
func BroughtIn(ctx context.Context, repo *gitrepo.Repo) (files []string, stopped bool) {
	for _, commits := range []string{"HEAD...MERGE_HEAD", "CHERRY_PICK_HEAD^!", "REVERT_HEAD^!"} {
		if files, err := namesOnly(ctx, repo, []string{"diff"}, commits); err == nil {
			return files, true
		}
	}
	return nil, false
}

// Parent returns a commit's first parent, or "".
func Parent(ctx context.Context, repo *gitrepo.Repo, commit string) string {
	parent, _, _ := strings.Cut(strings.Join(log(ctx, repo, "%P", "--no-walk", "--end-of-options", commit), ""), " ")
	return parent
}
