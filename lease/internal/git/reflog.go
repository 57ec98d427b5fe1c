package git

import (
	"context"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// MadeIn reports whether a commit was made in a worktree, and not just brought
// there. Without a reflog it says no.
func MadeIn(ctx context.Context, repo *gitrepo.Repo, commit string) bool {
	if repo == nil || commit == "" {
		return false
	}
	for _, line := range reflog(ctx, repo, "%H %gs", "--max-count=500", "HEAD") {
		entry, ok := strings.CutPrefix(line, commit+" ")
		action, result, _ := strings.Cut(entry, ": ")
		verb, _, _ := strings.Cut(action, " ")
		switch {
		case !ok, strings.HasSuffix(action, "(start)"), strings.HasSuffix(action, "(finish)"), strings.HasSuffix(action, "(abort)"):
		case strings.EqualFold(strings.TrimSpace(result), "fast-forward"):
		case slices.Contains([]string{"commit", "merge", "pull", "rebase", "cherry-pick", "revert", "am"}, verb):
			return true
		}
	}
	return false
}

// Renamed returns the branch that another has been renamed to, if any. A branch
// takes its reflog along, so the right one has been at a commit of the old.
func Renamed(ctx context.Context, repo *gitrepo.Repo, branch, commit string) string {
	for _, entry := range reflog(ctx, repo, "%gD", "--glob=refs/heads/", "--fixed-strings", "--grep-reflog=Branch: renamed refs/heads/"+branch+" to ") {
		if ref, _, _ := strings.Cut(entry, "@{"); HasBeenAt(ctx, repo, ref, commit) {
			return strings.TrimPrefix(ref, "refs/heads/")
		}
	}
	return ""
}

// HasBeenAt reports whether a branch's reflog has a commit.
func HasBeenAt(ctx context.Context, repo *gitrepo.Repo, ref, commit string) bool {
	return slices.Contains(reflog(ctx, repo, "%H", ref), commit)
}

// Visited returns the commits that HEAD has been at since it was at one, newest first.
// It looks only so far back.
func Visited(ctx context.Context, repo *gitrepo.Repo, since string) []string {
	commits := reflog(ctx, repo, "%H", "--max-count=50", "HEAD")
	// HEAD may have left that commit and come back to it.
	for i, commit := range slices.Backward(commits) {
		if commit == since {
			return commits[:i]
		}
	}
	return commits
}

func reflog(ctx context.Context, repo *gitrepo.Repo, format string, args ...string) []string {
	return log(ctx, repo, format, append([]string{"--walk-reflogs"}, args...)...)
}

// log returns a record for each commit, and none if git has nothing by that name.
func log(ctx context.Context, repo *gitrepo.Repo, format string, args ...string) []string {
	options := []string{"log", "-z", "--no-show-signature", "--format=" + format}
	out, _ := list(ctx, repo, slices.Concat(options, args, []string{"--"})...)
	return out
}

// PreviousBranch returns the branch that "git switch -" leads to, or "".
func PreviousBranch(ctx context.Context, repo *gitrepo.Repo) string {
	ref, _ := output(command(ctx, repo, "rev-parse", "--symbolic-full-name", "@{-1}"))
	if branch, ok := strings.CutPrefix(strings.TrimSpace(ref), "refs/heads/"); ok {
		return branch
	}
	return ""
}
