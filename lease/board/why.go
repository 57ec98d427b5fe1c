package board

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/fleet"
	"github.com/git-dibs/git-dibs/lease/internal/paths"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/lessons"
)

// An Explanation is all that is known of a path.
type Explanation struct {
	Holders   []lease.Conflict      `json:"holders"` // everyone's leases, the asker's too
	Waiting   []lease.Conflict      `json:"waiting"` // first come, first
	Changes   []lease.Unmerged      `json:"changes"` // that have yet to land
	Conflicts []lease.MergeConflict `json:"conflicts"`
	Failures  []lease.Failure       `json:"failures"` // of the work that has those changes
	Copies    []lease.Copy          `json:"copies"`   // newest first, each without its other files
	Lessons   []lessons.Lesson      `json:"lessons"`  // newest first
	Events    []lease.Event         `json:"events"`   // the last few, oldest first
	// Partial says that git could not tell all of the changes or the conflicts.
	Partial bool `json:"partial,omitempty"`
}

// lastEvents is how many events an explanation has, of the journal's newest 2,000.
const lastEvents = 10

// Why explains a file, a folder or a glob. It changes nothing.
func (b *Board) Why(ctx context.Context, path string) (Explanation, error) {
	patterns, err := b.state.Paths.Patterns([]string{path})
	if err != nil {
		return Explanation{}, err
	}
	v, err := b.current(ctx)
	if err != nil {
		return Explanation{}, err
	}
	set := pattern.NewSet(patterns...)
	events, err := b.state.Events(ctx, v, v.Journal.Seq-snapshotEvents)
	b.state.Warn(err)
	changes, problems, err := b.surveyor().Changes(ctx, v, patterns)
	b.state.Warn(err)
	e := Explanation{
		Changes: orEmpty(changes), Conflicts: orEmpty(problems.Conflicts), Failures: orEmpty(problems.Failures), Partial: err != nil,
		Copies:  copiesOf(set, b.Copies()),
		Lessons: orEmpty(b.Lessons().About(func(text string) bool { return paths.Concerns(set, text) }, 0)),
		Events:  orEmpty(fleet.EventsAbout(events, set, lastEvents)),
	}
	e.Holders, e.Waiting = v.Claimants(set, v.Now)
	return e, nil
}

func copiesOf(set *pattern.Set, all []lease.Copy) []lease.Copy {
	for i, c := range all {
		all[i].Files, all[i].LeftOut = slices.DeleteFunc(c.Files, func(file string) bool { return !set.Match(file) }), nil
	}
	return slices.DeleteFunc(all, func(c lease.Copy) bool { return len(c.Files) == 0 })
}
