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
	Ended  bool     // there are some that are not
}

// Writers returns who would lose something if a file were put back as HEAD has it, or
// with fromIndex as the index has it.
func (t *Tracker) Writers(ctx context.Context, file string, fromIndex bool) (w Writers) {
	path := saved.Path(file)
	if _, at := t.stamp(path); !t.recordFile(path).Exists() && culprit(t.suspects(path, at)) == nil {
		return w
	}
	blame := t.follow(ctx, path, nil).Blame
	if slices.ContainsFunc(blame.Authors(), func(a string) bool { return author(a).session() != t.me.session() }) {
		if _, head := t.head(ctx); fromIndex {
			staged, _ := git.Staged(ctx, t.repo, []string{file})
			blame = blame.Since(t.stored(ctx, staged[file]))
		} else {
			blame = blame.Since(t.committed(ctx, head, path))
		}
	}
	return t.writersOf(blame)
}

func (t *Tracker) writersOf(blame lines.Blame) (w Writers) {
	for _, a := range blame.Authors() {
		switch name, other := t.other(author(a)); {
		case other && !slices.Contains(w.Others, name):
			w.Others = append(w.Others, name)
		case other:
		case name != "" || author(a).session() == t.me.session():
			w.Caller = true
		default:
			w.Ended = true
		}
	}
	return w
}

// HasWritten reports whether the caller's session has changes of its own in a file, which
// it is about to commit, or has in the commit that is given.
func (t *Tracker) HasWritten(ctx context.Context, file, commit string) bool {
	path := saved.Path(file)
	if !t.recordFile(path).Exists() {
		return false
	}
	_, base := t.head(ctx)
	if commit != "" {
		base = git.Parent(ctx, t.repo, commit)
	}
	return t.writersOf(t.follow(ctx, path, nil).Blame.Since(t.committed(ctx, base, path))).Caller
}
