package prose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
)

// output returns a line that starts with "output: " for each line of a command's output.
func (v Voice) output(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, " \t\n"); line != "" {
			lines = append(lines, "output: "+v.Said(line))
		}
	}
	return lines
}

// Failure says which work did not pass, and why. Each line starts with a label and a colon.
func (v Voice) Failure(f lease.Failure) []string {
	who, text := List(f.Between), ""
	if len(f.Between) == 2 {
		who = Line(f.Between[0] + " and " + f.Between[1])
	}
	switch f.Cause {
	case lease.FaultConflict:
		text = fmt.Sprintf("%s conflicts with %s in %s, and was left out", Line(f.Between[0]), List(f.Between[1:]), List(f.Paths))
	case lease.FaultTrunk:
		text = who + " itself fails, so no one is blamed: mend it, or the command in dibs.verify"
	case lease.FaultTogether:
		text = who + " fail together"
	case lease.FaultTimeout:
		text = "the run of " + who + " took longer than dibs.verifyTimeout"
	default:
		text = who + " fails when merged with trunk"
	}
	return append([]string{"failed: " + text}, v.evidence(f.Evidence)...)
}

// Refusal says why a branch did not land, and what to do. Each line starts with a label and a colon.
func (v Voice) Refusal(r lease.Refusal) []string {
	with, paths := List(r.With), List(r.Paths)
	text := "fails when merged with " + with
	hint := fmt.Sprintf("on %s, commit any changes, run '%s', fix it, and land again", Line(r.Branch), Line(r.Update))
	switch r.Cause {
	case lease.FaultConflict:
		text = "conflicts with " + with + " in " + paths
	case lease.FaultTogether:
		text = "fails together with " + with + ", which has landed"
	case lease.FaultTimeout:
		text, hint = "took longer than dibs.verifyTimeout when merged with "+with, "see in the log where it hangs, or raise that setting"
	case lease.FaultTrunk:
		text, hint = "cannot pass, since "+with+" itself fails", "land a fix for that first, or mend the command in dibs.verify"
	case lease.FaultClaimed:
		text, hint = "changes "+paths+", claimed by "+with, "ask with 'git dibs note --to "+Arg(r.With[0])+` "..."', and land again once that is released`
	case lease.FaultOverwrite:
		text, hint = "would overwrite uncommitted work in "+with+": "+paths, "whoever made those changes has to commit or stash them"
	case lease.FaultRival:
		text, hint = "is a rival of "+with+", which has landed", "only one of a group lands; to keep both, end it with 'git dibs rivals --off'"
	case lease.FaultProtected:
		text, hint = "cannot be pushed: the remote declines, as it does if "+with+" is protected", "check it with 'git dibs verify', and open a pull request"
	default:
	}
	return slices.Concat([]string{"refused: " + Line(r.Branch) + " " + text}, v.evidence(r.Evidence), []string{"hint: " + hint})
}

// LeftOut says that a branch's uncommitted changes are not part of its landing.
func LeftOut(branch string, files []string) string {
	return fmt.Sprintf("%s has uncommitted changes, which are left out: %s", Line(branch), List(files))
}

func (v Voice) evidence(e lease.Evidence) []string {
	if e.Log == "" {
		return v.output(e.Output)
	}
	if e.Remembered {
		e.Log += " (from an earlier run; --again repeats it)"
	}
	return append(v.output(e.Output), "log: "+Line(e.Log))
}
