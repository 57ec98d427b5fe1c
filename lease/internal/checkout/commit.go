package checkout

import (
	"context"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// BeforeCommit returns the files that the next commit would change by the committer's
// own doing: those that s selects, or the staged ones if s is nil.
func BeforeCommit(ctx context.Context, repo *gitrepo.Repo, s *Selection) (files []string, err error) {
	if s != nil {
		files, err = s.Files(ctx, repo)
	} else if files, err = git.StagedAgainst(ctx, repo); err == nil {
		// For "commit -a" and "commit <path>", git gives a hook an index of just that commit.
		files, err = withoutMerged(ctx, repo, files)
	}
	if err != nil {
		return nil, err
	}
	if tip := git.Squashing(repo); tip != "" {
		squashed(repo).Write(tip)
	}
	return withoutReplayed(ctx, repo, files)
}

// squashed passes the tip of a squashed branch on to [AfterCommit], by when git has forgotten it.
func squashed(repo *gitrepo.Repo) memo.File {
	return memo.Of(repo).File(memo.Handoff, "squash", repo.ID)
}

// AfterCommit returns the commit that has just been made, and those of its files
// that are the committer's own doing.
func AfterCommit(ctx context.Context, repo *gitrepo.Repo) (commit string, files []string, err error) {
	if _, commit, err = repo.Head(ctx); err != nil || commit == "" {
		return "", nil, err
	}
	how, replaced := git.LastMove(ctx, repo)
	if git.Rebasing(repo.Worktree) && !strings.HasPrefix(how, "commit") {
		return commit, nil, nil // it was recorded when it was first made
	}
	// A file counts only if it differs from the parents, and from each of these.
	var earlier []string
	if strings.HasPrefix(how, "commit (amend)") {
		earlier = append(earlier, replaced)
	}
	merged := ""
	if tip := squashed(repo).Read(); repo.Format.IsID(tip) && squashed(repo).Remove() {
		earlier, merged = append(earlier, tip), tip
	} else if strings.HasPrefix(how, "commit (merge)") {
		merged = commit + "^2"
	}
	if files, err = git.ChangedBy(ctx, repo, commit); err != nil {
		return "", nil, err
	}
	for _, other := range earlier {
		differing, err := git.ChangedBy(ctx, repo, other, commit)
		if err != nil {
			return "", nil, err
		}
		files = among(files, differing, true)
	}
	if merged != "" && len(files) > 0 {
		if files, err = git.NotAsMerged(ctx, repo, commit+"^", merged, commit, files); err != nil {
			return "", nil, err
		}
	}
	files, err = withoutReplayed(ctx, repo, files)
	return commit, files, err
}

// withoutMerged leaves out the staged files that a merge in progress, or a squash,
// takes as they are from the other side, or has merged by itself.
func withoutMerged(ctx context.Context, repo *gitrepo.Repo, files []string) ([]string, error) {
	heads := append(git.MergeHeads(repo), git.Squashing(repo))
	// At pre-merge-commit, git has so far named them only in the environment.
	for _, entry := range repo.Environ() {
		if named, ok := strings.CutPrefix(entry, "GITHEAD_"); ok {
			head, _, _ := strings.Cut(named, "=")
			heads = append(heads, head)
		}
	}
	for _, head := range heads {
		if len(files) > 0 && repo.Format.IsID(head) {
			differing, err := git.StagedAgainst(ctx, repo, head)
			if err != nil {
				return nil, err
			}
			files = among(files, differing, true)
		}
		if len(files) > 0 && repo.Format.IsID(head) {
			var err error
			if files, err = git.NotAsMerged(ctx, repo, "HEAD", head, "", files); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

// withoutReplayed leaves out the files of the commit at which a rebase has stopped.
func withoutReplayed(ctx context.Context, repo *gitrepo.Repo, files []string) ([]string, error) {
	if len(files) == 0 || !git.Rebasing(repo.Worktree) {
		return files, nil
	}
	stopped, _ := repo.Resolve(ctx, "REBASE_HEAD")
	if stopped == "" { // it has stopped between commits
		return files, nil
	}
	replayed, err := git.ChangedBy(ctx, repo, stopped)
	return among(files, replayed, false), err
}

// among returns the names that are in others, or with false those that are not.
func among(names, others []string, in bool) []string {
	slices.Sort(others)
	return slices.DeleteFunc(names, func(name string) bool {
		_, found := slices.BinarySearch(others, name)
		return found != in
	})
}
