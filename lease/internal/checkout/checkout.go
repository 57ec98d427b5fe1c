// Package checkout knows what goes on inside one checkout: which files a tool, a
// commit or a git command touches, which sessions are there, and who has changed which
// lines. Its [Tracker] also decides when to save copies.
package checkout

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/paths"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Write is a change to a path, which is absolute or relative to the caller's folder.
type Write struct {
	Path  string
	Entry bool // the name itself is removed or replaced, so a symlink is not followed
}

// An Edit is the writes that fall in one checkout.
type Edit struct {
	Repo  *gitrepo.Repo
	Place ledger.Place
	Files []paths.File

	ignored state.Facts[string, bool]
}

// GroupByWorktree sorts writes into edits. It leaves out those that always pass:
// outside the repository, in a paused worktree, or to a file that has a merge conflict.
func GroupByWorktree(ctx context.Context, s *state.Store, writes []Write) ([]Edit, error) {
	var edits []Edit
	known := map[[2]string]bool{}
	for _, w := range writes {
		f, inside, err := s.Paths.File(w.Path, w.Entry)
		if err != nil {
			return nil, err
		}
		key, elsewhere := [2]string{f.Worktree.Root, f.Pattern.Key()}, f.Worktree != s.Repo.Worktree
		// Removing a whole worktree changes none of the repository's files.
		if !inside || known[key] || f.Path == "" && elsewhere {
			continue
		}
		known[key] = true
		i := slices.IndexFunc(edits, func(e Edit) bool { return e.Repo.Worktree == f.Worktree })
		if i < 0 {
			i, edits = len(edits), append(edits, Edit{Repo: s.Repo, Place: s.Caller.Place, ignored: state.Facts[string, bool]{}})
			if elsewhere {
				edits[i].Repo, edits[i].Place = s.Repo.In(f.Worktree), s.Paths.Place(ctx, f.Worktree)
			}
		}
		edits[i].Files = append(edits[i].Files, f)
	}
	for i, e := range edits {
		conflicted, err := e.Repo.Conflicted(ctx)
		if err != nil {
			return nil, err
		}
		edits[i].Files = slices.DeleteFunc(e.Files, func(f paths.File) bool { return slices.Contains(conflicted, f.Path) })
		if len(e.Files) > manyFiles { // one pass through the index spares them all the rules
			for tracked := range e.Repo.IndexIDs(edits[i].Paths()) {
				e.ignored[tracked] = false
			}
		}
	}
	return slices.DeleteFunc(edits, func(e Edit) bool { return len(e.Files) == 0 || memo.Paused(e.Repo.Worktree, s.Now()) }), nil
}

// Patterns returns the patterns of e's files.
func (e Edit) Patterns() []pattern.Pattern {
	patterns := make([]pattern.Pattern, len(e.Files))
	for i, f := range e.Files {
		patterns[i] = f.Pattern
	}
	return patterns
}

// Ignored reports whether git ignores a path in e's checkout. For unusual rules
// only git can tell, so the answer is one of a decision's [state.Facts].
func (e Edit) Ignored(ctx context.Context, v *state.View, path string) bool {
	return e.ignored.Get(v, path, func() bool {
		ignored, _ := e.Repo.Ignored(ctx, path)
		return ignored
	})
}

// Paths returns the paths of e's files, without its folders.
func (e Edit) Paths() (paths []string) {
	for _, f := range e.Files {
		if !f.Folder {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// Ignoring returns those of e's files that git does not ignore, and those that it does.
func (e Edit) Ignoring(ctx context.Context) (kept, ignored []string) {
	for _, path := range e.Paths() {
		is, known := e.ignored[path]
		if !known {
			is, _ = e.Repo.Ignored(ctx, path)
		}
		if is {
			ignored = append(ignored, path)
		} else {
			kept = append(kept, path)
		}
	}
	return kept, ignored
}
