package board

import (
	"context"

	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/guard"
)

// A StashStep is one run of git stash.
type StashStep struct {
	Push    *Selection // what it adds as a new entry; if nil, it uses an old one
	Written []string   // the absolute paths of the files that the command writes before that
	Entry   int        // which, where 0 is the newest
	All     bool       // all of them, as "clear" does
	Removes bool       // as "pop" and "drop" do
	Named   bool       // the command says which entry
}

// CheckStash guards what one command, run in dir, does to the stash. It is stopped if it
// would remove another agent's entry. A verdict that does not block may tell of one that it applies.
func (b *Board) CheckStash(ctx context.Context, dir string, steps ...StashStep) (Verdict, error) {
	repo, err := b.checkoutAt(dir)
	if err != nil {
		return Verdict{}, err
	}
	var all []guard.StashStep
	for _, s := range steps {
		all = append(all, guard.StashStep{Push: (*checkout.Selection)(s.Push), Written: s.Written, Entry: s.Entry, All: s.All, Removes: s.Removes, Named: s.Named})
	}
	return verdict(b.guard.UseStash(ctx, repo, all))
}
