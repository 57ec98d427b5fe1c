package board

import (
	"cmp"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/fleet"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// A State sums up what an agent is doing.
type State string

// The states of an agent.
const (
	Idle    State = "idle"
	Working State = "working" // it holds a lease
	Denied  State = "denied"  // it was lately refused, has not moved on, and may still be stopped
	Queued  State = "waiting"
)

// An Activity is an agent, and what it is doing.
type Activity struct {
	lease.Agent
	State  State
	Leases int
	// Doing is one safe line: what stops the agent, or else its reason.
	Doing string
}

// activities returns the agents that hold or want something, or were seen in the last day.
func activities(agents []fleet.Agent, now time.Time) (all []Activity) {
	for _, a := range agents {
		activity := Activity{Agent: a.Agent, State: Idle, Leases: a.Leases, Doing: cmp.Or(a.Obstacle, prose.Line(a.Reason))}
		switch {
		case a.Obstacle != "":
			activity.State = State(a.State)
		case a.Leases > 0:
			activity.State = Working
		case now.Sub(a.LastSeen) > 24*time.Hour:
			continue
		}
		all = append(all, activity)
	}
	return all
}
