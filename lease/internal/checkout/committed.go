package checkout

import (
	"context"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/saved"
)

// NoteCommit notes that the caller has made a commit. If it has changes by other sessions,
// both sides are told.
func (t *Tracker) NoteCommit(ctx context.Context, commit string) {
	t.makers().Note(commit)
	t.tellOfCommit(ctx, "", commit)
}

// tellOfCommit tells of others' lines in what has changed since base, which is "" for the commit's parent.
func (t *Tracker) tellOfCommit(ctx context.Context, base, commit string) {
	if t.me == "" || len(t.Watched) == 0 || len(t.Present) < 2 {
		return
	}
	if base == "" {
		base = git.Parent(ctx, t.repo, commit)
	}
	diff, _ := git.NewHistory(t.repo).Diff(ctx, base, commit)
	for file := range diff.All() {
		path := saved.Path(file)
		if !t.records.has(path) {
			continue
		}
		r, text := t.refresh(ctx, path, nil), t.committed(ctx, commit, path)
		taken, _ := r.Blame.Follow(text, "")
		for _, a := range plainly(taken.Since(t.committed(ctx, base, path))).Authors() {
			if name, other := author(a).otherName(t.view); other {
				t.tell(author(a), lease.Incident{Kind: lease.CommittedYours, Agent: t.view.Actor.Name, Paths: []string{file}, Subject: commit})
				t.tell(t.me, lease.Incident{Kind: lease.CommittedTheirs, Agent: name, Paths: []string{file}, Subject: commit})
			}
		}
		r.Blame = r.Blame.Since(text)
		t.store(r)
	}
}
