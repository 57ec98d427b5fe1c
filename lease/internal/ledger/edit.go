package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// automaticTerm is how long an automatic claim outlasts its last edit, at most.
const automaticTerm = 10 * time.Minute

// Covering returns the id of the lease under which a may edit a file in its
// checkout, or "" if the edit needs an automatic claim.
func (l *Ledger) Covering(a Actor, file pattern.Pattern) string {
	if r := l.covering(a, file); r != nil {
		return r.ID
	}
	return ""
}

func (l *Ledger) covering(a Actor, file pattern.Pattern) *Record {
	for _, r := range l.Overlapping(pattern.NewSet(file)) {
		// A sub-agent needs a claim of its own, to keep its siblings out.
		mine := r.Automatic && r.Checkout == a.Checkout && r.Sub == a.Sub || !r.Automatic && a.Sub == ""
		if a.owns(r) && mine {
			return r
		}
	}
	return nil
}

// KeepEditing renews the automatic claims on files that a edits again.
func (l *Ledger) KeepEditing(a Actor, files []pattern.Pattern, now time.Time) {
	for _, file := range files {
		if r := l.covering(a, file); r != nil && r.Automatic && r.ExpiresAt.Sub(now) < automaticTerm/2 {
			l.extend(r, automaticTerm, false, now)
		}
	}
}

// FirstEditConflicts returns what stops a from starting on files that no lease
// stops it from changing: the waiters ahead of it and, for a claim that reaches
// everywhere, automatic claims in other checkouts. A claim that stays on this
// machine delays no waiter on another, who may also have died unseen.
func (l *Ledger) FirstEditConflicts(a Actor, files []pattern.Pattern, everywhere bool, now time.Time) []lease.Conflict {
	if everywhere {
		return l.Conflicts(a, files, "", now)
	}
	set := pattern.NewSet(files...)
	waiters := slices.DeleteFunc(l.waitersForPaths(a, Claim{}, set), func(w *Record) bool { return l.Foreign(w.Origin) })
	return l.against(set, waiters, now, nil)
}

// MayEdit reports whether nothing would stop a's first edit of files.
func (l *Ledger) MayEdit(a Actor, files []pattern.Pattern, everywhere bool, now time.Time) bool {
	return len(l.EditConflicts(a, files, now)) == 0 && len(l.FirstEditConflicts(a, files, everywhere, now)) == 0
}

// ClaimEdit makes the automatic claim for a's first edit of files, which have
// no obstacles.
func (l *Ledger) ClaimEdit(a Actor, files []pattern.Pattern, everywhere bool, now time.Time) error {
	if err := CheckClaim(len(files), ""); err != nil {
		return err
	}
	l.MarkSeen(a, "", now)
	near := l.Overlapping(pattern.NewSet(files...))
	if i := slices.IndexFunc(near, a.made); i >= 0 {
		a.Name = near[i].Agent // two names may not hold one path
	}
	r := l.draft(a, files, automaticTerm, now)
	r.Automatic, r.Everywhere, r.Sub = true, everywhere, a.Sub
	return l.admit(r, new(l.usage()), lease.Details{}, now)
}

// EndTurn releases the automatic claims that a's session made. When a is a
// sub-agent they are only its own; else they are all but its sub-agents', which
// may be running in the background.
func (l *Ledger) EndTurn(a Actor, now time.Time) {
	ended := slices.DeleteFunc(l.own(a), func(r *Record) bool {
		return !r.Automatic || r.Session != a.Session || r.Sub != a.Sub
	})
	l.end(ended, a.Name, lease.Details{Cause: lease.TurnEnded}, now)
}

// EndSubagents releases the automatic claims of all the sub-agents of a's session.
func (l *Ledger) EndSubagents(a Actor, now time.Time) {
	inSessions := l.Leases.find(func(row *summary) bool { return row.session != "" })
	ended := slices.DeleteFunc(inSessions, func(r *Record) bool { return !r.Automatic || r.Sub == "" || !a.made(r) })
	l.end(ended, a.Name, lease.Details{Cause: lease.TurnEnded}, now)
}

// endTurnsBefore releases the automatic claims that s made before a time, in a turn
// whose end no hook has reported.
func (l *Ledger) endTurnsBefore(s *Session, t, now time.Time) {
	made := l.Leases.find(func(row *summary) bool { return row.session == s.IDs[0] })
	ended := slices.DeleteFunc(made, func(r *Record) bool { return !r.Automatic || !r.CreatedAt.Before(t) })
	l.end(ended, s.Name, lease.Details{Cause: lease.TurnEnded}, now)
}
