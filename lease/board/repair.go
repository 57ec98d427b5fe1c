package board

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/notes"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/refstore"
)

// Diagnose looks for what is wrong with the stored state, the sessions, trunk and the
// remote. It changes nothing. One problem can hide another, so look again
// after applying fixes.
func (b *Board) Diagnose(ctx context.Context) []refstore.Problem {
	var problems []refstore.Problem
	if b.badInput != nil {
		problems = append(problems, refstore.Problem{What: b.badInput.Error(), Remedy: "correct that; until then commands fail, and hooks let everything through"})
	}
	if damage := b.state.DiagnoseRefs(ctx); len(damage) > 0 {
		return append(problems, damage...)
	}
	problems = slices.Concat(problems,
		state.DiagnoseBlob(ctx, b.state, state.LeasesRef, ledger.Decode), state.DiagnoseBlob(ctx, b.state, notes.Ref, notes.Decode))
	v, err := b.state.Read(ctx)
	if err != nil {
		return problems
	}
	return slices.Concat(problems, b.state.Diagnose(ctx, v), b.work.Diagnose(ctx), b.share.Remote().Diagnose(ctx, v))
}
