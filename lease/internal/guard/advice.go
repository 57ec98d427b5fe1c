package guard

import (
	"context"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/budget"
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

// maxRemembered is the most files of one edit that are noted as looked into. To look
// into more again is quicker, and repeats no advice either.
const maxRemembered = 100

// Advise looks into each file once for each lease. A look that runs out of time does not count.
func (g *Guard) Advise(ctx context.Context, edits []checkout.Edit) (advice Advice, err error) {
	if len(edits) == 0 || g.Off {
		return Advice{}, nil
	}
	v, err := g.State.Read(ctx)
	if err != nil {
		return Advice{}, err
	}
	advice.To = v.Actor
	for _, e := range edits {
		var files []pattern.Pattern
		var marks []memo.File
		for _, f := range e.Files {
			if len(e.Files) <= maxRemembered {
				mark := g.advised(v, e, f, v.Covering(v.Actor.In(e.Place), f.Pattern))
				if mark.Exists() {
					continue
				}
				marks = append(marks, mark)
			}
			if advice.Files = append(advice.Files, f.Pattern); g.Overlaps && !g.isExemptOrIgnored(ctx, v, e, f) {
				files = append(files, f.Pattern)
			}
		}
		changes, err := g.unmerged(ctx, v, e, files)
		if err != nil {
			return advice, err
		}
		advice.Unmerged = append(advice.Unmerged, work.Untold(g.State, v.Actor, changes)...)
		for _, mark := range marks {
			mark.First()
		}
	}
	return advice, nil
}

func (g *Guard) unmerged(ctx context.Context, v *state.View, e checkout.Edit, files []pattern.Pattern) ([]lease.Unmerged, error) {
	if len(files) == 0 {
		return nil, nil
	}
	var search work.Search
	if err := budget.Run(ctx, "looked for others' changes to the files", func(ctx context.Context) error {
		search = g.Work.In(e.Repo).Search(ctx, files)
		return ctx.Err()
	}); err != nil {
		return nil, err
	}
	return search.Unmerged(ctx, g.State, v), nil
}

// advised returns the memo that exists once a file has been looked into under a lease.
func (g *Guard) advised(v *state.View, e checkout.Edit, f paths.File, under string) memo.File {
	return g.State.Memos.File(memo.Told, "advised", v.Actor.Listener(), e.Place.Checkout, under, f.Pattern.Key())
}
