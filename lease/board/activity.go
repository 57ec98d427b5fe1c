package board

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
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
		stoppedBy := obstacle(v, last)
		switch i := slices.IndexFunc(s.Waiting, func(w Waiter) bool { return w.Agent == a.Name }); {
		case i >= 0:
			a.State, a.Doing = Queued, prose.List(s.Waiting[i].Patterns)
			if behind := s.Waiting[i].Behind; behind != nil {
				a.Doing = "behind " + prose.List(behind) + " for " + a.Doing
			}
		case stoppedBy != "":
			a.State, a.Doing = Denied, stoppedBy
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

// obstacle says what stops an agent whose last act was a recent denial, or returns "".
// Only a lease or a waiter can be seen to have gone, and only a lease has a known end.
func obstacle(v *state.View, last lease.Event) string {
	d := last.Details
	if last.Kind != lease.EventDeny || v.Now.Sub(last.At) >= deniedFor {
		return ""
	}
	if d.Cause != "" && d.Cause != lease.Awaited {
		return prose.Person.Event(last)
	}
	wanted := ledger.Record{Lease: lease.Lease{Patterns: d.Patterns}}
	var latest lease.Lease // of the holder's, the one that ends last
	var patterns []string
	for _, c := range v.Conflicts(ledger.Actor{Name: last.Agent}, wanted.Parsed(), "", v.Now) {
		if c.Holder.Agent != d.Holder {
			continue
		}
		if !slices.Contains(patterns, c.Pattern) {
			patterns = append(patterns, c.Pattern)
		}
		if c.Holder.ExpiresAt.After(latest.ExpiresAt) {
			latest = c.Holder
		}
	}
	holder, paths := prose.Line(d.Holder), prose.List(patterns)
	switch {
	case patterns == nil:
		return ""
	case latest.Status == lease.Waiting:
		return holder + " is ahead in the queue for " + paths
	case latest.WhenMerged:
		return fmt.Sprintf("%s holds %s, until %s is merged", holder, paths, prose.Line(cmp.Or(latest.Branch, "its work")))
	}
	return fmt.Sprintf("%s holds %s, %s left", holder, paths, prose.Span(latest.ExpiresAt.Sub(v.Now)))
}
