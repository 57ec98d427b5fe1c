package prose

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
)

// Attention lists what there is for the person who runs a fleet to do, the most urgent
// first. Each line starts with a label and a colon.
func Attention(f lease.Fleet) []string {
	lines := conflictingPairs(f.Conflicts)
	for _, failure := range f.Failures {
		lines = append(lines, Person.Failure(failure)[0])
	}
	var stuck, stopped, unchecked, ready, deletable []string
	for _, w := range f.Work {
		name, left := Line(w.Agent), Count(w.Uncommitted, "uncommitted file")
		switch {
		case w.Obstacle != "":
			stuck = append(stuck, fmt.Sprintf("%s: %s, %s", w.State, name, w.Obstacle))
		case w.Uncommitted == 0 || w.Stage != lease.StageUnfinished || sharesWorktree(f, w):
		case w.State == lease.AgentGone:
			stopped = append(stopped, fmt.Sprintf("gone: %s left %s in the worktree %s", name, left, Line(filepath.Base(w.Worktree))))
		case w.State == lease.AgentIdle && w.Client != "":
			stopped = append(stopped, fmt.Sprintf("idle: %s has stopped, with %s", name, left))
		}
		switch {
		case w.Stage == lease.StageUnchecked:
			unchecked = append(unchecked, w.Agent)
		case w.Stage == lease.StageReady && !slices.Contains(ready, nameOf(w)):
			ready = append(ready, nameOf(w))
		case w.Deletable && !slices.Contains(deletable, nameOf(w)):
			deletable = append(deletable, nameOf(w))
		}
	}
	lines = slices.Concat(lines, stuck, stopped)
	if ready != nil {
		lines = append(lines, "ready: "+Line(strings.Join(ready, ", "))+" can land, with 'git dibs land <branch>'")
	}
	if deletable != nil {
		lines = append(lines, "landed: "+List(deletable)+" can be deleted, with 'git dibs prune'")
	}
	if unchecked != nil {
		lines = append(lines, "unchecked: "+List(unchecked))
	}
	return lines
}

// nameOf returns the name by which land and prune know some work.
func nameOf(w lease.Work) string {
	if w.Branch == "" {
		return w.Worktree
	}
	return w.Branch
}

// sharesWorktree reports whether another agent is at work in w's worktree.
func sharesWorktree(f lease.Fleet, w lease.Work) bool {
	return slices.ContainsFunc(f.Work, func(other lease.Work) bool {
		return other.Worktree == w.Worktree && other.State == lease.AgentWorking
	})
}

func conflictingPairs(conflicts []lease.MergeConflict) (lines []string) {
	var pairs [][2]string
	paths := map[[2]string][]string{}
	for _, c := range conflicts {
		if paths[c.Between] = append(paths[c.Between], c.Path); len(paths[c.Between]) == 1 {
			pairs = append(pairs, c.Between)
		}
	}
	for _, pair := range pairs {
		lines = append(lines, fmt.Sprintf("conflict: %s and %s, in %s", Line(pair[0]), Line(pair[1]), List(paths[pair])))
	}
	return lines
}

// State says in a few words what some work's agent is doing.
func State(w lease.Work) string {
	if w.State == lease.AgentWaiting && w.WaitingFor != nil {
		return "waiting for " + first(w.WaitingFor)
	}
	return Line(string(w.State))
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
	case w.Stage == lease.StageEmpty:
		return "no changes"
	}
	return Line(string(w.Stage))
}

// Figures returns how many files some work has changed, and its commits ahead of trunk
// and behind it, as in "+2 -5". They are "" where they are not known.
func Figures(w lease.Work) (files, commits string) {
	if w.Stage == lease.StageElsewhere || w.Stage == lease.StagePaused || w.Stage == lease.StageUnchecked && w.Files == 0 {
		return "", ""
	}
	return fmt.Sprint(w.Files), fmt.Sprintf("+%d -%d", w.Ahead, w.Behind)
}

// first names one, and counts the rest.
func first(names []string) string {
	if len(names) > 1 {
		return fmt.Sprintf("%s +%d", Line(names[0]), len(names)-1)
	}
	return List(names)
}
