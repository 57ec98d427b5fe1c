package checkout

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/lines"
	"github.com/git-dibs/git-dibs/lease/internal/saved"
)

// Writers are the sessions that have uncommitted changes in a file.
type Writers struct {
	Caller bool
	Others []string // the names of those that are live
	Proven bool     // a tool of one of those named the file, and did not merely run while it changed
	Ended  bool     // there are some that are not live
}

// Writers returns who would lose something if a file, as [Tracker.Refresh] last saw it, were
// put back as HEAD has it, or with fromIndex as the index has it.
func (t *Tracker) Writers(ctx context.Context, file string, fromIndex bool) Writers {
	blame := t.records.get(saved.Path(file)).Blame
	if !slices.ContainsFunc(blame.Authors(), func(a string) bool { return author(a).session() != t.me.session() }) {
		return t.writersOf(blame)
	}
	if fromIndex {
		staged, _ := git.Staged(ctx, t.repo, []string{file})
		return t.writersOf(blame.Since(t.stored(ctx, staged[file])))
	}
	_, head := t.head(ctx)
	return t.writersOf(blame.Since(t.committed(ctx, head, saved.Path(file))))
}

func (t *Tracker) writersOf(blame lines.Blame) (w Writers) {
	for _, key := range blame.Authors() {
		a := author(key)
		switch name, other := a.otherName(t.view); {
		case a.session() == "":
		case other:
			w.Proven = w.Proven || a == a.plain()
			if !slices.Contains(w.Others, name) {
				w.Others = append(w.Others, name)
			}
		case name != "" || a.session() == t.me.session():
			w.Caller = true
		default:
			w.Ended = true
		}
	}
	return w
}

// HasWritten reports whether the caller's session has changes of its own in a file, as
// [Tracker.Refresh] last saw it. They are about to be committed, or are in the commit that is given.
func (t *Tracker) HasWritten(ctx context.Context, file, commit string) bool {
	path := saved.Path(file)
	if !t.records.has(path) {
		return false
	}
	_, base := t.head(ctx)
	if commit != "" {
		base = git.Parent(ctx, t.repo, commit)
	}
	return t.writersOf(t.records.get(path).Blame.Since(t.committed(ctx, base, path))).Caller
}
