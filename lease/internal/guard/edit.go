package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/budget"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/paths"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// Edit judges edits that the caller is about to make, saves what they would replace, and
// claims the files that it does not hold yet, in that order. For files that it holds, Edit
// runs no process and writes no ref.
func (g *Guard) Edit(ctx context.Context, edits []checkout.Edit) (Verdict, error) {
	saved := false
	save := func() {
		g.State.Warn(g.Trackers.WillWrite(ctx, edits))
		saved = true
	}
	verdict, err := g.judgeEdit(ctx, edits, save)
	switch {
	case !verdict.Blocked && !saved:
		save()
	case verdict.Blocked && saved: // another agent's claim got in first
		g.State.Warn(g.Trackers.WillNotWrite(ctx, edits))
	}
	return verdict, err
}

func (g *Guard) judgeEdit(ctx context.Context, edits []checkout.Edit, beforeClaim func()) (_ Verdict, err error) {
	if g.Off || len(edits) == 0 && g.State.Paused() {
		return Verdict{}, nil
	}
	var actor ledger.Actor
	allHeld, advised := true, true
	if _, err := g.Share.Upkeep(ctx, func(v *state.View) {
		actor, allHeld, advised = v.Actor, true, true
		v.KeepAlive(actor, v.Now)
		g.State.Memos.See(actor.Name, v.Now)
		for _, e := range edits {
			v.KeepEditing(actor.In(e.Place), e.Patterns(), v.Now)
			allHeld = allHeld && len(v.EditConflicts(actor.In(e.Place), e.Patterns(), v.Now)) == 0
			for _, f := range e.Files {
				under := v.Covering(actor.In(e.Place), f.Pattern)
				if allHeld = allHeld && (under != "" || !g.needsClaim(ctx, v, e, f)); !allHeld {
					break
				}
				advised = advised && g.advised(v, e, f, under).Exists()
			}
		}
	}); err != nil && allHeld { // otherwise go on: even where we cannot write, the edit may have to be denied
		return Verdict{}, err
	}
	verdict := Verdict{Advised: allHeld && advised}
	if !allHeld {
		if verdict, err = g.firstEdit(ctx, edits, beforeClaim); err != nil {
			return Verdict{}, err
		}
	}
	return g.conclude(actor, verdict), nil
}

// firstEdit decides on edits that the caller's leases do not all cover.
func (g *Guard) firstEdit(ctx context.Context, edits []checkout.Edit, beforeClaim func()) (verdict Verdict, _ error) {
	s := g.State
	for _, e := range edits {
		s = g.Work.In(e.Repo).WithHolds(s, e.Patterns())
	}
	conflicts, v, err := g.Share.Consult(ctx, s, func(v *state.View) []lease.Conflict { return g.conflicts(ctx, v, edits) })
	if verdict.Conflicts = conflicts; err == nil && g.DenyUnmerged && verdict.clear() {
		for _, e := range edits {
			verdict.Unmerged = append(verdict.Unmerged, g.Work.In(e.Repo).Search(ctx, g.unclaimed(ctx, v, e)).Unmerged(ctx, s, v)...)
		}
	}
	if err != nil || verdict.clear() && !g.AutoClaim {
		return verdict, err
	}
	if verdict.clear() {
		beforeClaim()
	}
	claiming, cancel := budget.Step(ctx)
	defer cancel()
	err = s.Change(claiming, func(v *state.View) error {
		if verdict.Conflicts = g.conflicts(ctx, v, edits); verdict.clear() {
			return g.claim(ctx, v, edits)
		}
		if g.Blocks {
			v.Deny(v.Actor, verdict.Conflicts, verdict.Unmerged, "", v.Now)
		}
		return nil
	})
	if !verdict.clear() {
		s.Warn(err) // a denial stands even if it cannot be journalled
		return verdict, nil
	}
	if err != nil {
		return verdict, fmt.Errorf("cannot claim the files: %w", err)
	}
	// A claim that is as strong as an explicit one is for the remote to confirm.
	if g.Everywhere && g.Share.Remote().Push(ctx) {
		if v, err = s.Read(ctx); err == nil {
			verdict.Conflicts = g.conflicts(ctx, v, edits)
		}
	}
	return verdict, err
}

// claim makes the automatic claims for edits that nothing stops.
func (g *Guard) claim(ctx context.Context, v *state.View, edits []checkout.Edit) error {
	for _, e := range edits {
		if files := g.unclaimed(ctx, v, e); len(files) > 0 && g.AutoClaim {
			if err := v.ClaimEdit(v.Actor.In(e.Place), files, g.Everywhere, v.Now); err != nil {
				return err
			}
		}
	}
	return nil
}

// unclaimed returns those of e's files that need an automatic claim.
func (g *Guard) unclaimed(ctx context.Context, v *state.View, e checkout.Edit) (files []pattern.Pattern) {
	for _, f := range e.Files {
		if v.Covering(v.Actor.In(e.Place), f.Pattern) == "" && g.needsClaim(ctx, v, e, f) {
			files = append(files, f.Pattern)
		}
	}
	return files
}

// needsClaim reports whether f is the kind of file that is claimed automatically.
func (g *Guard) needsClaim(ctx context.Context, v *state.View, e checkout.Edit, f paths.File) bool {
	return !f.Folder && !g.isExemptOrIgnored(ctx, v, e, f)
}

func (g *Guard) isExemptOrIgnored(ctx context.Context, v *state.View, e checkout.Edit, f paths.File) bool {
	return g.Work.Exempt(f.Path) || e.Ignored(ctx, v, f.Path)
}

// conflicts returns the leases and waiters that stop edits.
func (g *Guard) conflicts(ctx context.Context, v *state.View, edits []checkout.Edit) (all []lease.Conflict) {
	for _, e := range edits {
		actor := v.Actor.In(e.Place)
		found := v.EditConflicts(actor, e.Patterns(), v.Now)
		if files := g.unclaimed(ctx, v, e); len(found) == 0 && len(files) > 0 {
			found = v.FirstEditConflicts(actor, files, g.Everywhere, v.Now)
		}
		pathOf := make(map[string]string, len(e.Files))
		for _, f := range e.Files {
			pathOf[f.Pattern.String()] = f.Path
		}
		// Whoever claims src/** or **/*.js does not mean a log or a build's output. An
		// ignored file is held only through a pattern that git ignores too, such as dist/**.
		all = append(all, slices.DeleteFunc(found, func(c lease.Conflict) bool {
			return !strings.EqualFold(c.Through, c.Pattern) && e.Ignored(ctx, v, pathOf[c.Pattern]) && !e.Ignored(ctx, v, c.Through)
		})...)
	}
	return all
}
