package git

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// ErrMissingContent means that a partial clone lacks the files needed for a merge.
var ErrMissingContent = errors.New("this clone lacks the contents to merge")

// Merge merges two commits in memory, and returns git's word for the conflict in
// each path that has one.
func (s *Scratch) Merge(ctx context.Context, repo *gitrepo.Repo, ours, theirs string) (map[string]string, error) {
	cmd := command(ctx, repo, "merge-tree", "--write-tree", "-z", "--name-only", ours, theirs)
	cmd.Env = append(cmd.Env, s.env...)
	switch out, err := output(cmd); {
	case answeredNo(err) && out != "":
		return parseConflicts(out, ours, theirs), nil
	case err != nil && (strings.Contains(err.Error(), "promisor") || strings.Contains(err.Error(), "lazy fetching")):
		return nil, ErrMissingContent
	default:
		return nil, err
	}
}

// parseConflicts reads the output of git merge-tree: the tree, the conflicted
// paths, an empty field, and then messages, each as a count of paths, those
// paths, a type and a sentence.
func parseConflicts(out, ours, theirs string) map[string]string {
	// Git moves a file that is in a folder's way to a name of its own making.
	plain := func(path string) string { return strings.TrimSuffix(strings.TrimSuffix(path, "~"+ours), "~"+theirs) }
	kinds := map[string]string{}
	fields := records(out)[1:]
	for ; len(fields) > 0 && fields[0] != ""; fields = fields[1:] {
		kinds[plain(fields[0])] = ""
	}
	for fields = fields[min(1, len(fields)):]; len(fields) > 0; {
		n, _ := strconv.Atoi(fields[0])
		if n < 1 || len(fields) < n+3 {
			break
		}
		paths, kind := fields[1:n+1], conflictKind(fields[n+1], fields[n+2])
		fields = fields[n+3:]
		listed := false
		for _, path := range paths {
			if earlier, ok := kinds[plain(path)]; ok {
				kinds[plain(path)], listed = cmp.Or(earlier, kind), true
			}
		}
		if !listed && kind != "" { // such as a folder that was moved to two places
			kinds[plain(paths[0])] = kind
		}
	}
	for path, kind := range kinds {
		kinds[path] = cmp.Or(kind, "content")
	}
	return kinds
}

// conflictKind prefers the sentence's word, which tells add/add from content.
func conflictKind(messageType, sentence string) string {
	for _, text := range []string{sentence, messageType} {
		if rest, ok := strings.CutPrefix(text, "CONFLICT ("); ok {
			kind, _, _ := strings.Cut(rest, ")")
			return kind
		}
	}
	return ""
}
