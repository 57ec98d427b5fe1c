package prose

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
)

// Attention lists what there is for the person who runs a fleet to do, the most urgent
// first. Each line starts with a label and a colon.
func Attention(f lease.Fleet) []string {
	lines := conflicting(f.Conflicts)
	for _, failure := range f.Failures {
		lines = append(lines, Person.Failure(failure)[0]+"; see 'git dibs verify --all'")
	}
	for _, w := range f.Work {
		if line := stopped(f, w); line != "" {
			lines = append(lines, line)
		}
	}
	lines = append(lines, ready(at(f, lease.StageReady))...)
	if deletable := slices.DeleteFunc(at(f, lease.StageLanded), func(w lease.Work) bool { return !w.Deletable }); len(deletable) > 0 {
		lines = append(lines, "landed: "+agents(deletable)+"; delete with 'git dibs prune'")
	}
	if beaten := at(f, lease.StageBeaten); len(beaten) > 0 {
		lines = append(lines, "lost: "+agents(beaten)+", to a rival; drop with 'git worktree remove' and 'git branch -D'")
	}
	if unchecked := at(f, lease.StageUnchecked); len(unchecked) > 0 {
		lines = append(lines, "unchecked: "+agents(unchecked))
	}
	if f.Trunk == "" && slices.ContainsFunc(f.Work, func(w lease.Work) bool { return w.Ahead > 0 }) {
		lines = append(lines, "unchecked: what can land, since there is no trunk; name one with 'git config dibs.trunk <branch>'")
	}
	return lines
}

// conflicting has one line for all the work that conflicts in the same files.
func conflicting(conflicts []lease.MergeConflict) (lines []string) {
	var pairs [][2]string
	paths := map[[2]string][]string{}
	for _, c := range conflicts {
		if paths[c.Between] = append(paths[c.Between], c.Path); len(paths[c.Between]) == 1 {
			pairs = append(pairs, c.Between)
		}
	}
	for len(pairs) > 0 {
		files := paths[pairs[0]]
		var names []string
		pairs = slices.DeleteFunc(pairs, func(pair [2]string) bool {
			same := slices.Equal(paths[pair], files)
			for _, name := range pair {
				if same && !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
			return same
		})
		who := List(names)
		if len(names) == 2 {
			who = Line(names[0] + " and " + names[1])
		}
		lines = append(lines, fmt.Sprintf("conflict: %s, in %s; see 'git dibs why <path>'", who, List(files)))
	}
	return lines
}

// stopped returns a line on an agent that is stuck, or has left its work uncommitted.
func stopped(f lease.Fleet, w lease.Work) string {
	name, left := Line(w.Agent), Count(w.Uncommitted, "uncommitted file")
	othersGoOn := slices.ContainsFunc(f.Work, func(other lease.Work) bool {
		return other.Worktree == w.Worktree && other.State == lease.AgentWorking
	})
	switch {
	case w.Obstacle != "" && w.State == lease.AgentDenied:
		return fmt.Sprintf("denied: %s, since %s", name, w.Obstacle)
	case w.Obstacle != "":
		return fmt.Sprintf("%s: %s, %s", w.State, name, w.Obstacle)
	case w.Uncommitted == 0 || w.Stage != lease.StageUnfinished || othersGoOn:
	case w.State == lease.AgentGone:
		return fmt.Sprintf("gone: %s left %s in the worktree %s", name, left, Line(filepath.Base(w.Worktree)))
	case w.State == lease.AgentIdle && w.Client != "":
		return fmt.Sprintf("idle: %s waits for a prompt, with %s", name, left)
	}
	return ""
}

// ready has a line for the work that can all land, and one for each group of rivals.
func ready(all []lease.Work) (lines []string) {
	for len(all) > 0 {
		group := all[0].Rivals
		inGroup := func(w lease.Work) bool { return slices.Equal(w.Rivals, group) }
		members := slices.DeleteFunc(slices.Clone(all), func(w lease.Work) bool { return !inGroup(w) })
		all = slices.DeleteFunc(all, inGroup)
		var branches []string
		for _, w := range members {
			branches = append(branches, Arg(cmp.Or(w.Branch, w.Worktree)))
		}
		if len(group) > 1 {
			lines = append(lines, fmt.Sprintf("ready: %s, of the rivals %s; land the best with 'git dibs land <branch>'", agents(members), List(group)))
		} else {
			lines = append(lines, fmt.Sprintf("ready: %s; land with 'git dibs land %s'", agents(members), strings.Join(branches, " ")))
		}
	}
	return lines
}

// at returns the work that is at a stage, each piece once.
func at(f lease.Fleet, stage lease.Stage) (found []lease.Work) {
	for _, w := range f.Work {
		if w.Stage == stage && !slices.ContainsFunc(found, func(o lease.Work) bool { return o.Worktree == w.Worktree && o.Branch == w.Branch }) {
			found = append(found, w)
		}
	}
	return found
}

func agents(all []lease.Work) string {
	var names []string
	for _, w := range all {
		names = append(names, w.Agent)
	}
	return List(names)
}
