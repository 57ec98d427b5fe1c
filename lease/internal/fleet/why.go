package fleet

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// Changes returns the changes to some paths that have yet to land. Its fleet has only the
// conflicts in those paths, and the failures of the work that changes them.
func (sv Surveyor) Changes(ctx context.Context, v *state.View, patterns []pattern.Pattern) ([]lease.Unmerged, lease.Fleet, error) {
	changes, involved, err := sv.Finder.Touching(ctx, patterns)
	if err != nil {
		return nil, lease.Fleet{}, err
	}
	s := Summary{State: sv.State, View: v, Found: Findings{Survey: involved}}
	err = cmp.Or(sv.forecast(ctx, &s.Found), sv.findVerdicts(ctx, &s.Found))
	f, set := s.problems(), pattern.NewSet(patterns...)
	f.Failures = slices.DeleteFunc(f.Failures, func(f lease.Failure) bool { return f.Cause == lease.FaultTrunk })
	f.Conflicts = slices.DeleteFunc(f.Conflicts, func(c lease.MergeConflict) bool { return !set.Match(c.Path) })
	var all []lease.Unmerged
	for i, u := range sv.Finder.Found(patterns, changes).Unmerged(ctx, sv.State, v) {
		if i < len(changes) && !changes[i].Committed { // the rest are on other machines
			all = append(all, sv.byAuthor(ctx, v, changes[i], u)...)
		} else {
			all = append(all, u)
		}
	}
	return all, f, err
}

// byAuthor splits an uncommitted change among the sessions that made it, where hooks have seen that.
func (sv Surveyor) byAuthor(ctx context.Context, v *state.View, c work.Change, u lease.Unmerged) (parts []lease.Unmerged) {
	authors := checkout.UncommittedLines(ctx, v, sv.State.Repo.In(c.Worktree), c.Path)
	for _, name := range slices.Sorted(maps.Keys(authors)) {
		part := u
		if part.Agent = name; len(authors) > 1 {
			part.Lines = authors[name]
		}
		parts = append(parts, part)
	}
	if hasCommits := c.Author != ""; len(parts) == 0 || len(parts) > 1 && hasCommits {
		parts = append(parts, u)
	}
	return parts
}

// EventsAbout returns the last n events that concern some paths, other than renewals.
func EventsAbout(events []lease.Event, set *pattern.Set, n int) (about []lease.Event) {
	for _, e := range slices.Backward(events) {
		if len(about) < n && e.Kind != lease.EventRenew && concerns(e.Details, set) {
			about = append(about, e)
		}
	}
	slices.Reverse(about)
	return about
}

func concerns(d lease.Details, set *pattern.Set) bool {
	named := ledger.Record{Lease: lease.Lease{Patterns: d.Patterns}}
	if d.Lease != nil {
		named.Lease = *d.Lease
	}
	return slices.ContainsFunc(d.Files, set.Match) ||
		slices.ContainsFunc(named.Parsed(), func(p pattern.Pattern) bool { return ledger.Touches(set, p) })
}
