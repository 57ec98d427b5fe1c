package git

import (
	"context"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// ManyFiles is the number past which one run of git is quicker than a look at each file.
const ManyFiles = 100

// IgnoredAmong returns those of paths that git ignores in a worktree. One that it cannot
// tell about counts as not ignored.
func IgnoredAmong(ctx context.Context, repo *gitrepo.Repo, paths []string) map[string]bool {
	ignored := map[string]bool{}
	if len(paths) > ManyFiles {
		cmd := command(ctx, repo, "check-ignore", "-z", "--stdin")
		// It refuses literal pathspecs, but "./" also keeps a leading ":" from being special.
		cmd.Env, cmd.Stdin = append(cmd.Env, "GIT_LITERAL_PATHSPECS=0"), strings.NewReader("./"+strings.Join(paths, "\x00./")+"\x00")
		// It gives up on all paths at one that lies beyond a link or in a submodule.
		if out, err := output(cmd); err == nil || answeredNo(err) {
			for _, path := range records(out) {
				ignored[strings.TrimPrefix(path, "./")] = true
			}
			return ignored
		}
	}
	for _, path := range paths {
		ignored[path], _ = repo.Ignored(ctx, path)
	}
	return ignored
}
