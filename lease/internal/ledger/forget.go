package ledger

import (
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/identity"
)

// Every write stores the whole ledger, so what it remembers of the past is bounded by
// count as well as by age. These are the numbers kept of what is no longer in use.
const (
	keptSessions   = 64 // that may have crashed
	keptLaterNames = 20 // such as "main:3f2a", which only one session ever has
	keptOtherNames = 100
	keptLosses     = 50 // of sessions that are no longer known
)

// Forget drops the oldest sessions, agents and losses that are not in use, once there
// are too many. runs reports whether a process can be seen to be running.
func (l *Ledger) Forget(runs func(identity.Process) bool) {
	l.forgetSessions(runs)
	l.forgetAgents()
	l.forgetLosses()
}

// forgetSessions treats sessions as it does idle ones: if one comes back, it is named afresh.
func (l *Ledger) forgetSessions(runs func(identity.Process) bool) {
	if len(l.Sessions) <= keptSessions {
		return
	}
	holding, doubtful := l.holders(), 0
	processes, forgotten := map[identity.Process]bool{}, map[*Session]bool{}
	for _, s := range slices.SortedStableFunc(slices.Values(l.Sessions), func(a, b *Session) int { return b.SeenAt.Compare(a.SeenAt) }) {
		// A process that serves many sessions vouches only for its latest.
		latest := !processes[s.Process]
		processes[s.Process] = true
		if !holding[s.Name] && !holding[s.IDs[0]] && (!latest || !runs(s.Process)) {
			doubtful++
			forgotten[s] = doubtful > keptSessions
		}
	}
	l.Sessions = slices.DeleteFunc(l.Sessions, func(s *Session) bool { return forgotten[s] })
}

func (l *Ledger) forgetAgents() {
	if l.Agents.Len() <= keptLaterNames {
		return
	}
	inUse := l.holders()
	for _, s := range l.Sessions {
		inUse[s.Name] = true
	}
	elsewhere := map[string]bool{} // whose sessions, on other machines, may be live
	if l.Link != nil {
		for _, a := range l.Agents.All() {
			elsewhere[a.Name] = l.Foreign(a.Origin) && !a.Ended
		}
	}
	later := func(name string) bool { return strings.Contains(name, ":") && !elsewhere[name] }
	l.Agents.keepNewest(keptLaterNames, func(s *summary) bool { return !inUse[s.agent] && later(s.agent) })
	l.Agents.keepNewest(keptOtherNames, func(s *summary) bool { return !inUse[s.agent] && !later(s.agent) })
}

func (l *Ledger) forgetLosses() {
	if l.Losses.Len() <= keptLosses {
		return
	}
	live := map[string]bool{"": true}
	for _, s := range l.Sessions {
		live[s.IDs[0]] = true
	}
	l.Losses.keepNewest(keptLosses, func(s *summary) bool { return !live[s.session] })
}

// holders returns the names and the sessions that have a lease, or wait for one.
func (l *Ledger) holders() map[string]bool {
	holders := map[string]bool{}
	for s := range l.Leases.summaries {
		holders[s.agent], holders[s.session] = true, true
	}
	for _, w := range l.Waiters {
		holders[w.Agent], holders[w.Session] = true, true
	}
	return holders
}
