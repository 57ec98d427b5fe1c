package fleet

import (
	"cmp"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/checkout"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/prose"
)

const (
	// deniedFor is how long an agent that does nothing after a denial is shown as denied.
	deniedFor = 5 * time.Minute
	// goneAfter is how long an agent without a session or a lease is silent before it counts as gone.
	goneAfter = time.Hour
)

// An Agent is an agent, and what it is doing.
type Agent struct {
	ledger.Occupant
	State      lease.AgentState
	WaitingFor []string
	Obstacle   string // one safe line
	Leases     int
	Reason     string // of its newest lease that has one, or else the last that it gave
}

// Agents returns all the known agents, in the order that they first came. The journal's
// latest events say who has been denied.
func Agents(s *state.Store, v *state.View, events []lease.Event) []Agent {
	held, purpose := map[string]int{}, map[string]lease.Lease{}
	for _, l := range v.LiveLeases(v.Now) {
		held[l.Agent]++
		if l.Reason != "" && l.CreatedAt.After(purpose[l.Agent].CreatedAt) {
			purpose[l.Agent] = l
		}
	}
	lastAct := map[string]lease.Event{}
	for _, e := range events {
		switch e.Kind {
		case lease.EventClaim, lease.EventCommit, lease.EventDeny, lease.EventWait:
			lastAct[e.Agent] = e
		}
	}
	worktrees, _ := s.Paths.Worktrees()
	turns, waiters := checkout.Turns(v, worktrees), v.Waiting(v.Now)

	var all []Agent
	for _, o := range v.Occupants() {
		a := Agent{Occupant: o, Leases: held[o.Name], Reason: cmp.Or(purpose[o.Name].Reason, o.LastReason)}
		a.LastSeen = slices.MaxFunc([]time.Time{o.LastSeen, lastAct[o.Name].At, s.Memos.Seen(o.Name).Time()}, time.Time.Compare)
		inTurn, hooked := turns[o.Name]
		switch i := slices.IndexFunc(waiters, func(w lease.Lease) bool { return w.Agent == o.Name }); {
		case i >= 0:
			a.waits(v, waiters[i])
		case o.Ended, !o.Live && a.Leases == 0 && v.Now.Sub(a.LastSeen) > goneAfter:
			a.State = lease.AgentGone
		case a.denied(v, lastAct[o.Name]):
		case inTurn, !hooked && a.Leases > 0:
			a.State = lease.AgentWorking
		default:
			a.State = lease.AgentIdle
		}
		all = append(all, a)
	}
	slices.SortFunc(all, func(a, b Agent) int { return cmp.Or(a.FirstSeen.Compare(b.FirstSeen), cmp.Compare(a.Name, b.Name)) })
	return all
}

func (a *Agent) waits(v *state.View, w lease.Lease) {
	a.State, a.WaitingFor = lease.AgentWaiting, v.InTheWay(w.Agent, w.ID, w.Patterns, v.Now)
	a.Obstacle = prose.Wait(w, a.WaitingFor)
}

// denied marks an agent whose last act was a recent denial that may still stand.
func (a *Agent) denied(v *state.View, last lease.Event) bool {
	if a.Obstacle = obstacle(v, last); a.Obstacle == "" {
		return false
	}
	if a.State = lease.AgentDenied; last.Details.Holder != "" {
		a.WaitingFor = []string{last.Details.Holder}
	}
	return true
}

// obstacle says what stops an agent whose last act was a recent denial, or returns "".
// Only a lease or a waiter can be seen to have gone.
func obstacle(v *state.View, last lease.Event) string {
	d := last.Details
	switch {
	case last.Kind != lease.EventDeny || v.Now.Sub(last.At) >= deniedFor:
		return ""
	case d.Cause != "" && d.Cause != lease.Awaited:
		return prose.Person.Event(last)
	}
	wanted := ledger.Record{Lease: lease.Lease{Patterns: d.Patterns}}
	conflicts := v.Conflicts(ledger.Actor{Name: last.Agent}, wanted.Parsed(), "", v.Now)
	return prose.Obstacle(slices.DeleteFunc(conflicts, func(c lease.Conflict) bool { return c.Holder.Agent != d.Holder }), v.Now)
}
