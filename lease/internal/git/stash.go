package git

import (
	"context"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Stash is some changes that have been put aside.
type Stash struct {
	Branch    string // on which it was made
	Commit    string // has the tracked files
	Base      string // HEAD at the time
	Untracked string // has the untracked files; "" if it took none
}

const stashFormat = "%H %P:%s"

// StashEntries returns the stash's entries, starting with stash@{0}.
func StashEntries(ctx context.Context, repo *gitrepo.Repo) []Stash {
	return parseStashes(reflog(ctx, repo, stashFormat, "refs/stash"))
}

// Stashes returns the stash's entries, and those that unfinished rebases and merges will put back.
func Stashes(ctx context.Context, repo *gitrepo.Repo) []Stash {
	stashes := StashEntries(ctx, repo)
	worktrees, _ := repo.Worktrees()
	for _, w := range worktrees {
		for _, name := range []string{"rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH"} {
			if id := strings.TrimSpace(read(w, name)); repo.Format.IsID(id) {
				stashes = append(stashes, parseStashes(log(ctx, repo, stashFormat, "--no-walk", id))...)
			}
		}
	}
	return stashes
}

func parseStashes(entries []string) (stashes []Stash) {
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
