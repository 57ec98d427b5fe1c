package hooks

import (
	"context"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// list runs a git command that prints names, each ending in NUL.
func list(ctx context.Context, repo *gitrepo.Repo, args ...string) ([]string, error) {
	return listFrom(ctx, repo, repo.Root, args...)
}

// listFrom is list as if typed in dir, where pathspecs can be globs.
func listFrom(ctx context.Context, repo *gitrepo.Repo, dir string, args ...string) ([]string, error) {
	cmd := repo.Command(ctx, args...)
	cmd.Dir, cmd.Env = dir, append(cmd.Env, "GIT_LITERAL_PATHSPECS=0")
	out, err := gitrepo.Output(cmd)
	if err != nil {
		return nil, err
	}
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), nil
}

// among returns the names that are in others, or with false those that are not.
func among(names, others []string, in bool) []string {
	slices.Sort(others)
	return slices.DeleteFunc(names, func(name string) bool {
		_, found := slices.BinarySearch(others, name)
		return found != in
	})
}
