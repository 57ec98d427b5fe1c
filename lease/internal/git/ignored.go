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
	if len(paths) > ManyFiles {
		paths = matchingRules(ctx, repo, paths)
	}
	ignored := map[string]bool{}
	for _, path := range paths {
		ignored[path], _ = repo.Ignored(ctx, path)
	}
	return ignored
}

// matchingRules returns the paths that are ignored unless they are tracked. With the
// index, git would scan all of that for each path.
func matchingRules(ctx context.Context, repo *gitrepo.Repo, paths []string) []string {
	cmd := command(ctx, repo, "check-ignore", "--no-index", "-z", "--stdin")
	// It refuses literal pathspecs, but "./" also keeps a leading ":" from being special.
	cmd.Env, cmd.Stdin = append(cmd.Env, "GIT_LITERAL_PATHSPECS=0"), strings.NewReader("./"+strings.Join(paths, "\x00./")+"\x00")
	out, err := output(cmd)
	if err != nil && !answeredNo(err) { // it gives up at a path that lies beyond a link
		return paths
	}
	matching := records(out)
	for i, path := range matching {
		matching[i] = strings.TrimPrefix(path, "./")
	}
	return matching
}
