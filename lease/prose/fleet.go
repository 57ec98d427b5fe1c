package prose

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

// State says in a few words what some work's agent is doing.
func State(w lease.Work) string {
	if w.State == lease.AgentWaiting && w.WaitingFor != nil {
		return "waiting for " + first(w.WaitingFor)
	}
	return Line(string(w.State))
}

// Wait says what a waiter wants, and whom it is behind.
func Wait(w lease.Lease, behind []string) string {
	if behind == nil {
		return Patterns(w.Patterns)
	}
	return "behind " + List(behind) + " for " + Patterns(w.Patterns)
}

// Obstacle says how one agent stands in another's way, or returns "" for no conflicts.
func Obstacle(conflicts []lease.Conflict, now time.Time) string {
	var latest lease.Lease // of the holder's, the one that ends last
	var patterns []string
	for _, c := range conflicts {
		if _, ok := lease.ResourceOf(c.Pattern); ok {
			c.Pattern = c.Through // the member, if a pool was asked for
		}
		if !slices.Contains(patterns, c.Pattern) {
			patterns = append(patterns, c.Pattern)
		}
		if c.Holder.ExpiresAt.After(latest.ExpiresAt) {
			latest = c.Holder
		}
	}
	holder, paths := Line(latest.Agent), Patterns(patterns)
	switch {
	case patterns == nil:
		return ""
	case latest.Status == lease.Waiting:
		return holder + " is ahead in the queue for " + paths
	case latest.WhenMerged:
		return fmt.Sprintf("%s holds %s, until %s is merged", holder, paths, Line(cmp.Or(latest.Branch, "its work")))
	}
	return fmt.Sprintf("%s holds %s, %s left", holder, paths, Span(latest.ExpiresAt.Sub(now)))
}

// Stage says in a few words how far some work has got.
func Stage(w lease.Work) string {
	switch {
	case w.Stage == lease.StageBeaten:
		return "lost to " + first(w.With)
	case w.With != nil:
		return Line(string(w.Stage)) + " with " + first(w.With)
	case w.Stage == lease.StageFailed:
		return "failed verify"
	case w.Stage == lease.StageReady:
		return "ready to land"
	case w.Stage == lease.StageLanded && !w.Deletable:
		return "landed, kept"
	case w.Stage == lease.StageUnfinished && w.Uncommitted > 0:
		return fmt.Sprint(w.Uncommitted, " uncommitted")
	case w.Stage == lease.StageUnfinished:
		return "in progress"
	case w.Stage == lease.StageMerging:
		return "in a merge or rebase"
	case w.Stage == lease.StageEmpty:
		return "no changes"
	}
	return Line(string(w.Stage))
}

// Figures returns how many files some work has changed, and its commits ahead of trunk
// and behind it, as in "↑2 ↓5". They are "" where they are not known.
func Figures(w lease.Work) (files, commits string) {
	if w.Stage == lease.StageElsewhere || w.Stage == lease.StagePaused || w.Stage == lease.StageUnchecked && w.Files == 0 {
		return "", ""
	}
	return fmt.Sprint(w.Files), fmt.Sprintf("↑%d ↓%d", w.Ahead, w.Behind)
}

// first names one, and counts the rest.
func first(names []string) string {
	if len(names) > 1 {
		return fmt.Sprintf("%s +%d", Line(names[0]), len(names)-1)
	}
	return List(names)
}
