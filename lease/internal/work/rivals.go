package work

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// RecordWinner notes that a worktree's branch has landed, if it has rivals. That
// outlasts the worktree, and any further work in it.
func (f *Finder) RecordWinner(w gitrepo.Worktree, branch string) {
	if group := memo.Group(w); group != "" {
		memo.Of(f.Repo).Winner(group).Write(w.ID + "\n" + branch)
	}
}

// BeatenBy returns the branch of a worktree's rival that has landed, or "".
func (f *Finder) BeatenBy(ctx context.Context, w gitrepo.Worktree) (string, error) {
	group := memo.Group(w)
	if group == "" {
		return "", nil
	}
	if id, branch, ok := strings.Cut(memo.Of(f.Repo).Winner(group).Read(), "\n"); ok && id == w.ID {
		return "", nil
	} else if ok {
		return branch, nil
	}
	// It may have been merged by hand.
	all, err := f.Repo.Worktrees()
	if err != nil {
		return "", err
	}
	var rivals []Piece
	for _, other := range all {
		if s, err := visit(ctx, f.Repo.In(other)); err == nil && memo.AreRivals(w, other) {
			rivals = append(rivals, s.piece())
		}
	}
	states, err := f.Finished(ctx, rivals)
	if i := slices.Index(states, Landed); i >= 0 {
		return cmp.Or(rivals[i].Branch, abbreviate(rivals[i].Tip)), nil
	}
	return "", err
}
