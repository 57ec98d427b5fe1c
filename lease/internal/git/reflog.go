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

// LastMove returns how HEAD came to its commit, such as "commit (amend): ...", and
// where it was before. Both are "" if the reflog is off.
func LastMove(ctx context.Context, repo *gitrepo.Repo) (how, from string) {
	if moves := reflog(ctx, repo, "%H %gs", "-2", "HEAD"); len(moves) == 2 {
		_, how, _ = strings.Cut(moves[0], " ")
		from, _, _ = strings.Cut(moves[1], " ")
	}
	return how, from
}

// A Stash is some changes that have been put aside.
type Stash struct {
	Branch    string // on which it was made
	Commit    string // has the tracked files
	Base      string // HEAD at the time
	Untracked string // has the untracked files; "" if it took none
}

// Stashes returns the stash's entries, and those that unfinished rebases and merges will put back.
func Stashes(ctx context.Context, repo *gitrepo.Repo) (stashes []Stash) {
	const format = "%H %P:%s"
	entries := reflog(ctx, repo, format, "refs/stash")
	worktrees, _ := repo.Worktrees()
	for _, w := range worktrees {
		for _, name := range []string{"rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"} {
			if id := strings.TrimSpace(read(w, name)); repo.Format.IsID(id) {
				entries = append(entries, log(ctx, repo, format, "--no-walk", id)...)
			}
		}
	}
	for _, entry := range entries {
		commits, subject, _ := strings.Cut(entry, ":")
		where, _, _ := strings.Cut(subject, ": ")
		// Its parents are HEAD, the index and, if there are any, the untracked files.
		if ids := append(strings.Fields(commits), ""); len(ids) > 3 {
			stashes = append(stashes, Stash{strings.TrimPrefix(strings.TrimPrefix(where, "WIP on "), "On "), ids[0], ids[1], ids[3]})
		}
	}
	return stashes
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
