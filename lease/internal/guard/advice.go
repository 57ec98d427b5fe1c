package guard

import (
	"context"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/paths"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// Advice is what there is to say about files that the caller has been let to write.
type Advice struct {
	To       ledger.Actor
	Files    []pattern.Pattern // those that it has not had advice on under its present lease
	Unmerged []lease.Unmerged  // others' changes to them that it has not been told of
}

// Advise looks into each file once for each lease.
func (g *Guard) Advise(ctx context.Context, writes []checkout.Write) (Advice, error) {
	edits, v, err := g.read(ctx, writes)
	if v == nil {
		return Advice{}, err
	}
	advice := Advice{To: v.Actor}
	for _, e := range edits {
		var files []pattern.Pattern
		for _, f := range e.Files {
			if !g.advised(v, e, f).First() {
				continue
			}
			if advice.Files = append(advice.Files, f.Pattern); g.Overlaps && !g.isExemptOrIgnored(ctx, v, e, f) {
				files = append(files, f.Pattern)
			}
		}
		changes := g.Work.In(e.Repo).Search(ctx, files).Unmerged(ctx, g.State, v)
		advice.Unmerged = append(advice.Unmerged, work.Untold(g.State, v.Actor, changes)...)
	}
	return advice, nil
}

// advised returns the memo that exists once a file has been looked into.
func (g *Guard) advised(v *state.View, e checkout.Edit, f paths.File) memo.File {
	under := v.Covering(v.Actor.In(e.Place), f.Pattern)
	return g.State.Memos.File(memo.Told, "advised", v.Actor.Listener(), e.Place.Checkout, under, f.Pattern.Key())
}
