package fleet

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/state"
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
	return sv.Finder.Found(patterns, changes).Unmerged(ctx, sv.State, v), f, err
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
