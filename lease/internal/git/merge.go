package git

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// ErrMissingContent means that a partial clone lacks the files needed for a merge.
var ErrMissingContent = errors.New("this clone lacks the contents to merge")

// A Merge is two commits to merge in memory, and what came of that.
type Merge struct {
	Commits [2]string

	Tree      string // has the files as git would leave them, with conflict markers
	Conflicts []Conflict
	Err       error
}

// A Conflict is a path at which a merge would stop.
type Conflict struct {
	Path    string
	Kind    string     // git's word for it, such as "content", "add/add" or "modify/delete"
	Sides   [2]Version // the file as each commit has it, perhaps under another name
	Related []string   // the paths that git names with it, as of a rename
}

// Merge fills in the results of merges, in one run of git unless one of them fails.
func (s *Scratch) Merge(ctx context.Context, repo *gitrepo.Repo, merges []*Merge) {
	var input strings.Builder
	for _, m := range merges {
		input.WriteString(m.Commits[0] + " " + m.Commits[1] + "\n")
	}
	cmd := command(ctx, repo, "-c", "merge.conflictStyle=merge", "merge-tree", "--stdin", "-z")
	cmd.Env, cmd.Stdin = append(cmd.Env, s.env...), strings.NewReader(input.String())
	switch out, err := output(cmd); {
	case err == nil:
		results := fields{out}
		for _, m := range merges {
			m.read(&results)
		}
	case len(merges) > 1:
		for i := range merges {
			s.Merge(ctx, repo, merges[i:i+1])
		}
	case strings.Contains(err.Error(), "promisor") || strings.Contains(err.Error(), "lazy fetching"):
		merges[0].Err = ErrMissingContent
	default:
		merges[0].Err = err
	}
}

// fields reads output that has a NUL after each field. Past its end they are empty.
type fields struct{ rest string }

func (f *fields) next() (field string) {
	field, f.rest, _ = strings.Cut(f.rest, "\x00")
	return field
}

// read takes one result of git merge-tree: 1 if it is clean, the tree, and a list of the
// conflicted files' versions. If there are conflicts, a list of messages follows, each as
// a count of paths, those paths, a type and a sentence. An empty field ends a list.
func (m *Merge) read(in *fields) {
	clean := in.next() == "1"
	m.Tree = in.next()
	byPath := map[string]*Conflict{}
	for entry := in.next(); entry != ""; entry = in.next() {
		version, path, _ := strings.Cut(entry, "\t")
		c := cmp.Or(byPath[m.plain(path)], &Conflict{Path: m.plain(path)})
		if f := strings.Fields(version); len(f) == 3 && (f[2] == "2" || f[2] == "3") {
			c.Sides[f[2][0]-'2'] = Version{f[0], f[1]}
		}
		byPath[c.Path] = c
	}
	for !clean {
		count, _ := strconv.Atoi(in.next())
		if count == 0 {
			break
		}
		paths := make([]string, count)
		for i := range paths {
			paths[i] = m.plain(in.next())
		}
		kind, listed := conflictKind(in.next(), in.next()), false
		for _, path := range paths {
			if c := byPath[path]; c != nil {
				c.Kind, c.Related, listed = cmp.Or(c.Kind, kind), append(c.Related, paths...), true
			}
		}
		if !listed && kind != "" { // such as a folder that was moved to two places
			byPath[paths[0]] = &Conflict{Path: paths[0], Kind: kind, Related: paths}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		byPath[path].Kind = cmp.Or(byPath[path].Kind, "content")
		m.Conflicts = append(m.Conflicts, *byPath[path])
	}
}

// plain undoes the name that git gives a file that is in a folder's way.
func (m *Merge) plain(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path, "~"+m.Commits[0]), "~"+m.Commits[1])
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
