package board

import (
	"context"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Write is a change that an agent is about to make to a file, or to a folder
// and all that is in it.
type Write struct {
	// Path is absolute, or relative to the board's folder. It is never a glob.
	Path string
	// Entry is set if the name itself is removed or replaced, as by rm or mv, so
	// that a symlink there is not followed.
	Entry bool
}

// A target is a write as the repository sees it.
type target struct {
	worktree gitrepo.Worktree
	path     string
	pattern  pattern.Pattern
	folder   bool
}

func (b *Board) target(w Write) (t target, inside bool, err error) {
	abs := b.absolute(w.Path)
	if w.Entry {
		abs = followFolders(abs)
	} else {
		abs = follow(abs)
	}
	if t.worktree, t.path, inside = b.locate(abs); !inside {
		return t, false, nil
	}
	t.folder = t.path == "" || isDir(abs)
	t.pattern, err = literal(t.path, t.folder)
	return t, err == nil, err
}

// An edit is the writes that fall in one worktree.
type edit struct {
	repo    *gitrepo.Repo
	place   ledger.Place
	targets []target
}

func (e edit) patterns() []pattern.Pattern {
	patterns := make([]pattern.Pattern, len(e.targets))
	for i, t := range e.targets {
		patterns[i] = t.pattern
	}
	return patterns
}

// intended leaves out the conflicts that a lease has with ignored files only by
// the way: who claims src/** or **/*.js does not mean a log or a build's output.
// A pattern that git would itself ignore, such as .env or dist/**, does.
func (e edit) intended(ctx context.Context, conflicts []lease.Conflict) []lease.Conflict {
	if len(conflicts) == 0 {
		return conflicts
	}
	ignored := func(path string) bool {
		is, _ := e.repo.Ignored(ctx, path)
		return is
	}
	paths := make(map[string]string, len(e.targets))
	for _, t := range e.targets {
		paths[t.pattern.String()] = t.path
	}
	return slices.DeleteFunc(conflicts, func(c lease.Conflict) bool {
		return !strings.EqualFold(c.Through, c.Pattern) && ignored(paths[c.Pattern]) && !ignored(c.Through)
	})
}

// sort groups writes by worktree, and leaves out those that always pass: in a
// paused worktree, or resolving a conflict of a merge in progress.
func (b *Board) sort(ctx context.Context, writes []Write) ([]edit, error) {
	var edits []edit
	known := map[[2]string]bool{}
	for _, w := range writes {
		t, inside, err := b.target(w)
		if err != nil {
			return nil, err
		}
		key := [2]string{t.worktree.Root, t.pattern.Key()}
		// Removing a whole worktree changes none of the repository's files.
		if !inside || known[key] || t.path == "" && t.worktree != b.repo.Worktree {
			continue
		}
		known[key] = true
		i := slices.IndexFunc(edits, func(e edit) bool { return e.repo.Worktree == t.worktree })
		if i < 0 {
			i, edits = len(edits), append(edits, edit{repo: b.repo, place: b.caller.Place})
			if t.worktree != b.repo.Worktree {
				edits[i].repo, edits[i].place = b.repo.In(t.worktree), b.place(ctx, t.worktree)
			}
		}
		edits[i].targets = append(edits[i].targets, t)
	}
	for i, e := range edits {
		conflicted, err := e.repo.Conflicted(ctx)
		if err != nil {
			return nil, err
		}
		edits[i].targets = slices.DeleteFunc(e.targets, func(t target) bool { return slices.Contains(conflicted, t.path) })
	}
	return slices.DeleteFunc(edits, func(e edit) bool { return len(e.targets) == 0 || b.paused(e.repo.Worktree) }), nil
}

// overlooked reports whether a file is never claimed automatically or warned of.
func (b *Board) overlooked(ctx context.Context, repo *gitrepo.Repo, path string) bool {
	if b.settings.exempts(path) {
		return true
	}
	ignored, _ := repo.Ignored(ctx, path)
	return ignored
}
