package board

import (
	"cmp"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// deniedFor is how long an agent that does nothing after a denial is shown as denied.
const deniedFor = 5 * time.Minute

// A State sums up what an agent is doing.
type State string

// The states of an agent.
const (
	Idle    State = "idle"
	Working State = "working" // it holds a lease
	Denied  State = "denied"  // it was lately refused what is still held, and has not moved on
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

// activities returns the agents that hold or want something, or were seen in
// the last day.
func activities(agents []lease.Agent, v *state.View, s Snapshot) []Activity {
	held, purpose := map[string]int{}, map[string]lease.Lease{}
	for _, l := range s.Leases {
		held[l.Agent]++
		if l.Reason != "" && l.CreatedAt.After(purpose[l.Agent].CreatedAt) {
			purpose[l.Agent] = l
		}
	}
	lastAct := map[string]lease.Event{}
	for _, e := range s.Events {
		switch e.Kind {
		case lease.EventClaim, lease.EventCommit, lease.EventDeny, lease.EventWait:
			lastAct[e.Agent] = e
		}
	}
	var all []Activity
	for _, agent := range agents {
		a := Activity{Agent: agent, State: Idle, Leases: held[agent.Name], Doing: prose.Line(agent.LastReason)}
		last := lastAct[agent.Name]
		if last.At.After(a.LastSeen) {
			a.LastSeen = last.At
		}
		switch i := slices.IndexFunc(s.Waiting, func(w Waiter) bool { return w.Agent == a.Name }); {
		case i >= 0:
			a.State, a.Doing = Queued, prose.List(s.Waiting[i].Patterns)
			if behind := s.Waiting[i].Behind; behind != nil {
				a.Doing = "behind " + prose.List(behind) + " for " + a.Doing
			}
		case last.Kind == lease.EventDeny && s.At.Sub(last.At) < deniedFor &&
			slices.Contains(v.InTheWay(a.Name, "", last.Details.Patterns, v.Now), last.Details.Holder):
			a.State, a.Doing = Denied, prose.Line(last.Details.Holder)+" holds "+prose.List(last.Details.Patterns)
		case a.Leases > 0:
			a.State, a.Doing = Working, cmp.Or(prose.Line(purpose[a.Name].Reason), a.Doing)
		case s.At.Sub(a.LastSeen) > 24*time.Hour:
			continue
		}
		all = append(all, a)
	}
	slices.SortStableFunc(all, func(a, b Activity) int { return a.FirstSeen.Compare(b.FirstSeen) })
	return all
}
