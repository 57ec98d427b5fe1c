package prose

import (
	"cmp"
	"fmt"

	"github.com/git-dibs/git-dibs/lease"
)

// Event says what happened, without the time, the kind or the agent.
func (v Voice) Event(e lease.Event) string {
	d := e.Details
	switch {
	case e.Kind == lease.EventNote && d.To == "":
		return v.Said(d.Message)
	case e.Kind == lease.EventNote:
		return "to " + Line(d.To) + ": " + v.Said(d.Message)
	case e.Kind == lease.EventCommit:
		return fmt.Sprintf("%.7s %s", Line(d.Commit), List(d.Files))
	case e.Kind == lease.EventLand:
		return fmt.Sprintf("the branch %s, as %.7s", Line(d.Branch), Line(d.Commit))
	case d.Lease == nil:
		return denied(d)
	}
	s := Patterns(d.Lease.Patterns)
	switch {
	case d.To != "":
		return s + ", to " + Line(d.To)
	case d.From != "":
		return s + ", from " + Line(d.From)
	case d.Cause == lease.Forced:
		return s + ", forced from " + Line(d.Lease.Agent)
	case d.Cause != "" && e.Kind == lease.EventRelease:
		return s + ", " + Line(string(d.Cause))
	case d.Holder != "":
		return s + ", behind " + Line(d.Holder)
	case e.Kind == lease.EventClaim && d.Lease.Reason != "":
		return s + " (" + v.Said(d.Lease.Reason) + ")"
	case e.Kind == lease.EventClaim && d.Lease.Automatic:
		return s + " (automatic)"
	}
	return s
}

// denied says what an agent was denied, and why. It reads on from "bob was denied".
func denied(d lease.Details) string {
	paths, other := Patterns(d.Patterns), Line(cmp.Or(d.Holder, "another agent"))
	switch d.Cause {
	case "":
		return paths + ", held by " + other
	case lease.Awaited:
		return paths + ", awaited by " + other
	case lease.UnmergedChanges, lease.UncommittedChanges:
		return fmt.Sprintf("%s, with %s by %s", cmp.Or(paths, "files"), d.Cause, other)
	}
	var s string
	switch lease.IncidentKind(d.Cause) {
	case lease.SwitchesBranch:
		s = "a switch away from the branch that " + other + " is using"
	case lease.RewritesCommit:
		s = "a rewrite of a commit by " + other
	case lease.TakesStash:
		s = "a stash entry made by " + other
	case lease.ErasesLesson:
		s = "the removal of an uncommitted lesson by " + other
	default: // a later version journaled it
		s = "an action because of " + other + ": " + Line(string(d.Cause))
	}
	if paths != "" {
		s += " (" + paths + ")"
	}
	return s
}
