package work

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/prose"
	"github.com/git-dibs/git-dibs/refstore"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A fetch does not update origin/HEAD, so it goes stale when the remote renames its trunk.

// renamedTo returns the usual name under which a remote has its trunk, if the branch that
// its HEAD names has been pruned.
func renamedTo(ctx context.Context, repo *gitrepo.Repo, remote, head string) string {
	names := []string{head, "main", "master"}
	if i := slices.IndexFunc(names, func(name string) bool {
		tip, _ := repo.Resolve(ctx, remotePrefix+remote+"/"+name)
		return tip != ""
	}); i > 0 {
		return names[i]
	}
	return ""
}

// renamedPair is trunkPair for a trunk whose local branch may still have its old name.
func renamedPair(ctx context.Context, repo *gitrepo.Repo, remote, old, name string) ([]*side, error) {
	trunks, err := trunkPair(ctx, repo, remote, name)
	if err != nil || len(trunks) != 1 {
		return trunks, err
	}
	local, err := trunkPair(ctx, repo, remote, old)
	return slices.Concat(local, trunks), err
}

// Diagnose looks for a trunk that is not the one that work lands on.
func (f *Finder) Diagnose(ctx context.Context) []refstore.Problem {
	if f.Trunk != "" {
		if trunks, err := findTrunks(ctx, f.Repo, f.Trunk); err == nil && trunks == nil {
			return []refstore.Problem{{What: fmt.Sprintf("dibs.trunk is %q, and there is no such branch", f.Trunk), Remedy: "correct it"}}
		}
		return nil
	}
	remote := defaultRemote(f.Repo)
	prefix := remotePrefix + remote + "/"
	head, _ := f.Repo.Symref(ctx, prefix+"HEAD")
	tip, _ := f.Repo.Resolve(ctx, head)
	problem := refstore.Problem{Remedy: "ask the remote with 'git fetch --prune' and 'git remote set-head " + prose.Arg(remote) + " --auto', or set dibs.trunk"}
	switch {
	case head == "":
		return nil
	case tip == "":
		problem.What = fmt.Sprintf("%s/HEAD names %s, which is gone, so trunk may have been renamed", remote, strings.TrimPrefix(head, prefix))
	case head == prefix+"master" && f.overtaken(ctx, tip, prefix+"main"):
		problem.What = fmt.Sprintf("%s/HEAD names master, but %[1]s/main has all of that and more, so trunk may have been renamed", remote)
	default:
		return nil
	}
	return []refstore.Problem{problem}
}

func (f *Finder) overtaken(ctx context.Context, tip, ref string) bool {
	other, _ := f.Repo.Resolve(ctx, ref)
	base, _ := git.NewHistory(f.Repo).MergeBase(ctx, tip, strings.Fields(other))
	return base == tip && other != tip
}
