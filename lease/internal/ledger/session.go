package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/identity"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

const (
	// sessionRefresh is how stale a session's record may get before a hook writes it.
	sessionRefresh = 10 * time.Minute
	// maxAliases bounds the ids that one long session collects.
	maxAliases = 64
)

// A Session binds a client's conversation to one name for as long as it lives.
type Session struct {
	IDs         []string         `json:"ids"`                // the first, then those that continue it
	Children    []string         `json:"children,omitempty"` // sub-agents that have ids of their own
	Client      string           `json:"client"`
	Name        string           `json:"name"`
	Chosen      bool             `json:"chosen,omitempty"`
	ForWorktree bool             `json:"outlasted,omitempty"` // it acts for its worktree, whose leases do not end with it
	Cleared     string           `json:"cleared,omitempty"`   // the checkout in which its next id is expected
	Process     identity.Process `json:"process,omitzero"`
	StartedAt   time.Time        `json:"started_at"`
	SeenAt      time.Time        `json:"seen_at"`
}

func (s *Session) client() identity.Client { return identity.ClientNamed(s.Client) }

// knownByAncestry reports whether s's client may run commands without its id.
func (s *Session) knownByAncestry() bool {
	return s.Process.PID != 0 && s.client().KnownByAncestry
}

// adopt records a sub-agent's id, and reports whether it is new.
func (s *Session) adopt(id string) bool {
	if slices.Contains(s.Children, id) {
		return false
	}
	s.Children = append(s.Children[max(0, len(s.Children)-maxAliases):], id)
	return true
}

// idle reports whether s has been silent so long that its name should be free.
// Its leases are left to expire, as we do not know that it has ended.
func (s *Session) idle(now time.Time) bool {
	if s.Process.PID == 0 {
		return now.Sub(s.SeenAt) > time.Hour
	}
	return now.Sub(s.SeenAt) > agentRetention
}

func (l *Ledger) session(id string) *Session {
	for _, s := range l.Sessions {
		if slices.Contains(s.IDs, id) || slices.Contains(s.Children, id) {
			return s
		}
	}
	return nil
}

// SessionName returns the name of a live session.
func (l *Ledger) SessionName(id string) (string, bool) {
	if s := l.session(id); s != nil {
		return s.Name, true
	}
	return "", false
}

// ClientMayBeRunning reports whether a session in this clone is not known to have
// ended. One that has long been idle is left only among the agents.
func (l *Ledger) ClientMayBeRunning() bool {
	for _, a := range l.Agents.All() {
		if a.Client != "" && !a.Ended && !l.Foreign(a.Origin) {
			return true
		}
	}
	return len(l.Sessions) > 0
}

// DuplicateNames returns the names that more than one live session goes by.
func (l *Ledger) DuplicateNames() []string {
	var shared []string
	count := map[string]int{}
	for _, s := range l.Sessions {
		if count[s.Name]++; count[s.Name] == 2 {
			shared = append(shared, s.Name)
		}
	}
	return shared
}

// EndSession gives up what a's session claimed without a TTL of its choosing.
func (l *Ledger) EndSession(a Actor, now time.Time) {
	if a.Sub != "" {
		l.EndTurn(a, now)
	} else if a.session != nil {
		l.endSession(a.session, now)
	}
}

func (l *Ledger) endSession(s *Session, now time.Time) {
	made := l.Leases.find(func(row *summary) bool { return row.session == s.IDs[0] && !s.ForWorktree })
	l.end(slices.DeleteFunc(made, func(r *Record) bool { return !r.endsWithSession() }), s.Name, lease.Details{Cause: lease.SessionEnded}, now)
	if i := slices.Index(l.Sessions, s); i >= 0 {
		l.Sessions, l.Changed = slices.Delete(l.Sessions, i, i+1), true
	}
	if a := l.agent(s.Name); a != nil && !l.Foreign(a.Origin) && !l.nameTaken(s.Name) {
		a.Ended = true
	}
}

// Clear notes that a's session is about to go on under a new id.
func (l *Ledger) Clear(a Actor, now time.Time) {
	if a.session != nil {
		l.EndTurn(a, now)
		l.MarkSeen(a, "", now)
		a.session.Cleared = a.Checkout
	}
}

// Continue joins a's new session to the one that was cleared to start it: that
// of the same process or, where none is known, of the same checkout.
func (l *Ledger) Continue(a Actor) {
	if a.session == nil || slices.Contains(l.Sessions, a.session) {
		return
	}
	for _, s := range slices.Backward(l.Sessions) {
		if s.Client == a.Client && s.Process == a.session.Process && (s.Process.PID != 0 || s.Cleared == a.Checkout) {
			if len(s.IDs) > maxAliases {
				s.IDs = slices.Delete(s.IDs, 1, 2)
			}
			s.IDs, s.Cleared, l.Changed = append(s.IDs, a.Session), "", true
			return
		}
	}
}

// Ending returns the patterns that other machines will see freed when a's turn,
// or its whole session, ends.
func (l *Ledger) Ending(a Actor, session bool) []pattern.Pattern {
	var patterns []pattern.Pattern
	for _, r := range l.own(a) {
		if r.BindsEverywhere() && a.made(r) && !r.Fixed && (session || r.Automatic) {
			patterns = append(patterns, r.Parsed()...)
		}
	}
	return patterns
}

// Alone reports whether no other live session was last seen in a's checkout.
func (l *Ledger) Alone(a Actor) bool {
	return !slices.ContainsFunc(l.Sessions, func(s *Session) bool {
		other := l.agent(s.Name)
		return s.Name != a.Name && other != nil && other.Checkout == a.Checkout
	})
}
