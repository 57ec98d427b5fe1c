package gitrepo

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// SetConfig sets a key in the repository's own config. An empty value unsets it.
func (r *Repo) SetConfig(ctx context.Context, key, value string) error {
	if value != "" {
		_, err := r.Git(ctx, "config", "--local", "--", key, value)
		return err
	}
	const notSet = 5
	if _, err := r.Git(ctx, "config", "--local", "--unset-all", "--", key); !exited(err, notSet) {
		return err
	}
	return nil
}

// Editor returns the shell command with which git would have the user edit a file.
func (r *Repo) Editor(ctx context.Context) (string, error) {
	out, err := r.Git(ctx, "var", "GIT_EDITOR")
	return strings.TrimSpace(string(out)), err
}

// Committed returns the content that HEAD has at a path from the root.
func (r *Repo) Committed(ctx context.Context, path string) ([]byte, error) {
	return r.Git(ctx, "cat-file", "blob", "HEAD:"+path)
}

// A FileQuery chooses files as someone would who typed a git command in a folder.
type FileQuery struct {
	Dir       string   // the default is the root
	Pathspecs []string // which may be globs; the default is all that is in Dir

	Tracked   bool // those in the index
	Untracked bool // the others, less the ignored ones; a nested checkout is one name, ending in "/"
	Ignored   bool // with Untracked, the ignored ones too

	// From, in place of those three, chooses the files that checking a revision out
	// would change: those that it has in another form than the index does.
	From string
	// Removed adds to these the files that From lacks.
	Removed bool
}

// Files lists the files that q chooses, by their paths from the root.
func (r *Repo) Files(ctx context.Context, q FileQuery) ([]string, error) {
	args := []string{"ls-files", "-z", "--full-name"}
	if q.From != "" {
		args = []string{"diff-index", "-z", "--cached", "--name-only"}
	}
	for _, option := range []struct {
		wanted bool
		args   []string
	}{
		{q.Tracked, []string{"--cached"}},
		{q.Untracked, []string{"--others"}},
		{q.Untracked && !q.Ignored, []string{"--exclude-standard"}},
		{q.From != "" && !q.Removed, []string{"--diff-filter=a"}},
		{q.From != "", []string{"--end-of-options", q.From}},
	} {
		if option.wanted {
			args = append(args, option.args...)
		}
	}
	cmd := r.Command(ctx, slices.Concat(args, []string{"--"}, q.Pathspecs)...)
	cmd.Dir, cmd.Env = cmp.Or(q.Dir, cmd.Dir), append(cmd.Env, "GIT_LITERAL_PATHSPECS=0")
	out, err := Output(cmd)
	if err != nil {
		return nil, err
	}
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), nil
}
