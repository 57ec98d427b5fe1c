package prose

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
)

// mostCollisions is how many collisions one notice spells out.
const mostCollisions = 3

// Collisions words one notice: a line that starts with "conflict: " for each of the first
// few collisions, and then lines that start with "hint: " and say what to do.
func Collisions(all []lease.Collision) (lines []string) {
	var hints []string
	for _, c := range all[:min(len(all), mostCollisions)] {
		lines = append(lines, "conflict: "+collision(c))
		lines = append(lines, Model.output(c.Output)...)
		if hint := "hint: " + advice(c); !slices.Contains(hints, hint) {
			hints = append(hints, hint)
		}
	}
	if more := len(all) - mostCollisions; more > 0 {
		where := "which 'git dibs conflicts --branches' lists"
		if slices.ContainsFunc(all[mostCollisions:], func(c lease.Collision) bool { return c.Likely }) {
			where = "in files that 'git dibs check .' lists"
		}
		lines = append(lines, fmt.Sprintf("conflict: and %d more, %d in all, %s", more, len(all), where))
	}
	return append(lines, hints...)
}

func collision(c lease.Collision) string {
	var details []string
	if c.Kind != "content" && c.Kind != lease.SameNumber && c.Kind != lease.FailsTogether {
		details = append(details, c.Kind)
	}
	whose := "the branch " + c.Branch
	switch {
	case c.Trunk:
		whose = c.Branch
	case c.Agent != "" && c.Branch != "":
		whose, details = c.Agent+"'s", append(details, string(c.State), "on "+c.Branch)
	case c.Likely:
		whose, details = c.Agent+"'s", append(details, string(c.State))
	case c.Agent != "":
		whose, details = c.Agent+"'s", append(details, string(c.State), "in "+c.Worktree)
	}
	fate := "will not merge"
	if c.Likely {
		fate, details = "likely will not merge", append(details, "on another machine")
	}
	if details != nil {
		whose += " (" + strings.Join(details, ", ") + ")"
	}
	work := strings.Replace(whose, "'s (", "'s work (", 1)
	switch {
	case c.Kind == lease.FailsTogether:
		return Line(fmt.Sprintf("your work passes dibs.verify alone, but fails together with %s; the log is %s", work, c.Log))
	case c.Kind == lease.SameNumber:
		return Line(fmt.Sprintf("your new %s has the same number as %s, new in %s", c.Path, path.Base(c.Other), work))
	case c.Lines != "":
		return Line(fmt.Sprintf("your change to %s:%s %s with %s", c.Path, c.Lines, fate, whose))
	}
	return Line(fmt.Sprintf("your change to %s %s with %s", c.Path, fate, whose))
}

func advice(c lease.Collision) string {
	other := Line(cmp.Or(c.Agent, "that branch"))
	name := Arg(cmp.Or(c.Branch, c.Worktree))
	if strings.HasPrefix(c.Branch, "-") {
		name = "-- " + name
	}
	see := "see both with: git dibs conflicts --diff " + name
	note := `'git dibs note --to ` + Arg(c.Agent) + ` "..."'`
	switch {
	case c.Likely && c.GiveWay:
		return other + "'s came first, so work around it, or agree with " + note
	case c.Likely:
		return "agree who is to adapt, with " + note
	case c.Kind == lease.FailsTogether && c.Trunk:
		return "commit all your work first, then run '" + Line(c.Update) + "' and fix what fails"
	case c.Kind == lease.FailsTogether && c.GiveWay:
		return "it is for you to adapt; try again with: git dibs verify " + name
	case c.Kind == lease.FailsTogether:
		return "carry on; it is for " + other + " to adapt"
	case c.Kind == lease.SameNumber && c.GiveWay:
		return "theirs came first, so give yours the next free number"
	case c.Kind == lease.SameNumber:
		return "yours came first, so keep its number; it is for " + other + " to take another"
	case c.Trunk:
		return "commit all your work first, then run '" + Line(c.Update) + "' and resolve the conflict"
	case !c.GiveWay:
		return "yours came first, so keep it and carry on; it is for " + other + " to work around it"
	case c.Agent != "":
		return other + "'s came first, so work around it, or agree with " + note + "; " + see
	}
	return "that branch came first, so work around it; " + see
}
