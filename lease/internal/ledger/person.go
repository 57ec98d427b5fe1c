package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

// A person's shell and the first session in a worktree both go by the worktree's name.
// Where the session's client marks all its commands, one without the mark is the
// person's, and the two can be told apart. The person then has the last word: their
// claim stops the session, and the session's leases do not stop them.

// sessionBeside returns the live session whose name a caller without a session would
// share, if that caller must be a person.
func (l *Ledger) sessionBeside(c Caller, name string) string {
	for _, s := range l.Sessions {
		if s.Name == name && !s.Chosen && !s.ForWorktree && s.client().MarksCommands && !c.Hook {
			return s.IDs[0]
		}
	}
	return ""
}

// keptOutBy reports whether a person claimed r while a's session was there.
func (a Actor) keptOutBy(r *Record) bool { return r.Beside != "" && r.Beside == a.Session }

// leavesAlone reports whether a is a person, and r is a lease of the session beside them.
func (a Actor) leavesAlone(r *Record) bool { return a.beside != "" && r.Session == a.beside }

// passedOn reports whether a is a person who claimed r before the session beside them started.
func (l *Ledger) passedOn(a Actor, r *Record) bool {
	s := l.session(a.beside)
	return s != nil && r.Session == "" && r.Beside != a.beside && !r.CreatedAt.After(s.StartedAt)
}

// sparedByRelease reports whether a's release of everything leaves r: a run's lease or, for a person, the session's.
func (l *Ledger) sparedByRelease(a Actor, r *Record) bool {
	return r.Run() != "" || a.leavesAlone(r) || l.passedOn(a, r)
}

// shares reports whether r is in a's name, and a may use it.
func (a Actor) shares(r *Record) bool { return r.Agent == a.Name && !a.keptOutBy(r) }

// LeftAlone returns what a release of everything leaves.
func (l *Ledger) LeftAlone(a Actor, now time.Time) []lease.Lease {
	return l.views(slices.DeleteFunc(l.named(a), func(r *Record) bool { return !l.sparedByRelease(a, r) }), now)
}
