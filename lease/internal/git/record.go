package git

import (
	"context"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Record is what a reflog tells of the work that was done on a branch or in a worktree.
type Record struct {
	Made    []string // the commits that were made there, and not just brought there; newest first
	Start   string   // the commit at which a branch was created; "" if the reflog does not go back so far
	StartAs string   // what that commit was called, such as "HEAD" or "origin/fix"
}

// RecordOf reads the reflog of a full ref name, or of "HEAD".
func RecordOf(ctx context.Context, repo *gitrepo.Repo, ref string) (r Record) {
	for _, entry := range reflog(ctx, repo, "%H %gs", ref) {
		commit, message, _ := strings.Cut(entry, " ")
		if from, ok := strings.CutPrefix(message, "branch: Created from "); ok {
			r.Start, r.StartAs = commit, strings.TrimPrefix(from, "refs/remotes/")
		} else if makes(message, commit) {
			r.Made = append(r.Made, commit)
		}
	}
	return r
}

// makes reports whether a reflog's message is that of making the commit. A merge
// that git made by itself only brings work together, and does not count.
func makes(message, commit string) bool {
	action, result, _ := strings.Cut(message, ": ")
	verb, _, _ := strings.Cut(action, " ")
	switch {
	case strings.HasSuffix(action, "(finish)"): // a branch's only entry for a rebase, which may have had nothing to copy
		_, onto, ok := strings.Cut(result, " onto ")
		return ok && onto != commit
	case strings.HasSuffix(action, "(start)"), strings.HasSuffix(action, "(abort)"), strings.EqualFold(result, "fast-forward"):
		return false
	}
	return slices.Contains([]string{"commit", "rebase", "cherry-pick", "revert", "am"}, verb)
}

// Parents returns a commit's parents, the first one first.
func (h *History) Parents(ctx context.Context, commit string) ([]string, error) {
	out, err := h.query(ctx, "rev-parse", commit+"^@")
	return strings.Fields(out), err
}

// PassedThrough reports whether a branch that is now at tip was once at commit, as far
// as first parents show. A commit that was merged into it is not such a one.
func (h *History) PassedThrough(ctx context.Context, tip, commit string) (bool, error) {
	out, err := h.query(ctx, "rev-list", "--first-parent", "--parents", tip, "^"+commit, "--")
	for line := range strings.Lines(out) {
		if ids := strings.Fields(line); len(ids) > 1 && ids[1] == commit {
			return true, nil
		}
	}
	return tip == commit, err
}

// Upstreams maps the name of each local branch to that of its upstream, if that exists.
func Upstreams(ctx context.Context, repo *gitrepo.Repo) (map[string]string, error) {
	out, err := output(command(ctx, repo, "for-each-ref", "--format=%(refname) %(upstream)", "refs/heads", "refs/remotes"))
	all := map[string]string{}
	for line := range strings.Lines(out) {
		ref, upstream, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		all[ref] = upstream
	}
	upstreams := map[string]string{}
	for ref, upstream := range all {
		if _, exists := all[upstream]; exists {
			upstreams[strings.TrimPrefix(ref, "refs/heads/")] = strings.SplitN(upstream, "/", 3)[2]
		}
	}
	return upstreams, err
}
