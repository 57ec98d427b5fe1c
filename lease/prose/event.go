package prose

import (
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
		return fmt.Sprintf("%s, as %.7s", Line(d.Branch), Line(d.Commit))
	case d.Lease == nil:
		return List(d.Patterns) + ", held by " + Line(d.Holder)
	}
	s := List(d.Lease.Patterns)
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
