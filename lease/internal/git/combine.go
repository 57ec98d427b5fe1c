package git

import (
	"context"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// MergeInto merges two commits in memory, and leaves the tree in the repository's own store.
func MergeInto(ctx context.Context, repo *gitrepo.Repo, ours, theirs string) *Merge {
	return new(Scratch).mergeOne(ctx, repo, ours, theirs)
}

func (s *Scratch) mergeOne(ctx context.Context, repo *gitrepo.Repo, ours, theirs string) *Merge {
	m := &Merge{Commits: [2]string{ours, theirs}}
	s.Merge(ctx, repo, []*Merge{m})
	return m
}

// Combine merges two commits, and returns a commit of the result unless it has conflicts.
func (s *Scratch) Combine(ctx context.Context, repo *gitrepo.Repo, ours, theirs string) (commit string, m *Merge) {
	if m = s.mergeOne(ctx, repo, ours, theirs); m.Err == nil && len(m.Conflicts) == 0 {
		commit, m.Err = s.commit(m.Tree, ours, theirs)
	}
	return commit, m
}

// Dir returns the folder of the store's objects.
func (s *Scratch) Dir() string { return s.dir }

// Paths returns the paths at which the merge would stop.
func (m *Merge) Paths() (paths []string) {
	for _, c := range m.Conflicts {
		paths = append(paths, c.Path)
	}
	return paths
}

// TreeOf returns the id of a commit's tree. The commit may be in s, which may be nil.
func TreeOf(ctx context.Context, repo *gitrepo.Repo, s *Scratch, commit string) (string, error) {
	if content, ok := s.read(commit); ok {
		return strings.Fields(content)[1], nil
	}
	out, err := output(command(ctx, repo, "rev-parse", "--verify", commit+"^{tree}"))
	return strings.TrimSpace(out), err
}

// NotAsMerged returns those of files that are not as git's own merge of two commits
// leaves them: in a third commit, or in the index if that is "".
func NotAsMerged(ctx context.Context, repo *gitrepo.Repo, ours, theirs, result string, files []string) ([]string, error) {
	s, err := NewScratch(repo)
	if err != nil {
		return nil, err
	}
	defer s.Remove()
	m := s.mergeOne(ctx, repo, ours, theirs)
	if m.Err != nil {
		return files, nil //nolint:nilerr // where git cannot merge, no file is its doing
	}
	args := []string{"diff-tree", "-r", "-z", "--name-only", m.Tree, result}
	if result == "" {
		args = []string{"diff-index", "--cached", "-z", "--name-only", m.Tree}
	}
	cmd := command(ctx, repo, args...)
	cmd.Env = append(cmd.Env, s.env...)
	out, err := output(cmd)
	differing := slices.Sorted(slices.Values(records(out)))
	return slices.DeleteFunc(files, func(file string) bool {
		_, found := slices.BinarySearch(differing, file)
		return !found
	}), err
}

// Rebases reports whether a worktree is in the middle of rebasing a branch, given by its full name.
func Rebases(w gitrepo.Worktree, ref string) bool {
	return strings.TrimSpace(read(w, "rebase-merge/head-name")+read(w, "rebase-apply/head-name")) == ref
}

// Paths returns the paths of all the files.
func (d Diff) Paths() (paths []string) {
	for path := range d.All() {
		paths = append(paths, path)
	}
	return paths
}
