package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A Claim asks for patterns, all or none.
type Claim struct {
	Patterns []pattern.Pattern
	Reason   string
	TTL      time.Duration
	Fixed    bool // the asker chose the TTL
	Separate bool // make a new lease even of what is held, to be released on its own

	Pools  map[string][]string // the members of each pool among the patterns
	Run    string              // the run that it is for, if it has resources
	Within []string            // the runs from inside which it is made

	// A claim with a Ticket joins the queue, under that id, if it is denied.
	Ticket string
	Since  time.Time // when it first asked
}

// Claim grants c to a, or returns what stands in its way. A denial that was
// based on an old copy of a remote is not final, so the caller confirms it with Refuse.
func (l *Ledger) Claim(a Actor, c Claim, now time.Time) (*lease.Lease, []lease.Conflict, error) {
	name, patterns, conflicts := l.weigh(a, c, now)
	if len(conflicts) > 0 {
		return nil, conflicts, nil
	}
	if parent, ok := l.Inherited(c, now); ok {
		return &parent, conflicts, nil
	}
	l.MarkSeen(a, c.Reason, now)
	l.Leave(c.Ticket)
	a.Name, c.Patterns = name, patterns

	near := l.overlapping(pattern.NewSet(c.Patterns...), func(r *Record) bool { return (r.Agent == a.Name || a.made(r)) && !a.leavesAlone(r) })
	wanted := keys(c.Patterns)
	l.regain(a, wanted)
	if i := slices.IndexFunc(near, func(r *Record) bool { return !c.Separate && a.extends(r, wanted) }); i >= 0 {
		r := near[i]
		r.Reason, r.Joint = cmp.Or(c.Reason, r.Reason), r.Joint || r.Session != "" && !a.made(r)
		r.Beside = cmp.Or(a.beside, r.Beside)
		l.extend(r, c.TTL, c.Fixed, now)
		return new(l.view(r, now)), conflicts, nil
	}

	r := l.draft(a, c.Patterns, c.TTL, now)
	r.ID, r.Reason, r.Separate, r.Within = c.NewID(), c.Reason, c.Separate, c.Within
	r.Fixed = c.Fixed || c.Run != "" // a command may outlive the session that started it
	if l.Link != nil {
		r.Ticket = cmp.Or(c.Ticket, r.ID)
	}
	l.end(slices.DeleteFunc(near, func(old *Record) bool {
		if old.Agent != a.Name {
			return !old.Automatic || !a.made(old)
		}
		// A shared claim can yet fail, and must not take the old lease with it.
		return l.Link != nil || !r.outlasts(old) || !subset(keys(old.Parsed()), wanted)
	}), a.Name, lease.Details{Cause: lease.Superseded}, now)
	if err := l.admit(r, new(l.usage()), lease.Details{}, now); err != nil {
		return nil, nil, err
	}
	return new(l.view(r, now)), conflicts, nil
}

// extends reports whether a claim of the wanted keys only asks again for r.
func (a Actor) extends(r *Record, wanted map[string]bool) bool {
	return r.Agent == a.Name && !r.Automatic && !r.Separate && r.Hold == nil && subset(wanted, keys(r.Parsed()))
}

// outlasts reports whether a new lease can stand in for an old one, because neither
// time nor the end of a session or a command takes it away any sooner.
func (r *Record) outlasts(old *Record) bool {
	if r.Separate || old.Separate || old.Hold != nil || old.ExpiresAt.After(r.ExpiresAt) {
		return false
	}
	return !r.endsWithSession() || old.Automatic || old.endsWithSession() && old.Session == r.Session
}

// draft makes a lease that is not in the ledger yet.
func (l *Ledger) draft(a Actor, patterns []pattern.Pattern, ttl time.Duration, now time.Time) *Record {
	r := &Record{
		Lease: lease.Lease{
			ID: NewID(), Agent: a.Name, Status: lease.Active,
			CreatedAt: now, ExpiresAt: now.Add(ttl),
			Worktree: a.Worktree, Branch: a.Branch,
		},
		Term:    seconds(ttl),
		Origin:  l.Clone,
		Private: Private{Checkout: a.Checkout, Session: a.Session, Kin: a.kin, Beside: a.beside, PassedHolds: a.PassedHolds, Rivals: a.Rivals},
	}
	r.SetPatterns(patterns)
	return r
}

// admit adds a lease that is known to conflict with none.
func (l *Ledger) admit(r *Record, u *usage, d lease.Details, now time.Time) error {
	if err := u.add(r); err != nil {
		return err
	}
	l.Leases.Add(r)
	l.recordLease(lease.EventClaim, r.Agent, r, d, now)
	return nil
}

func seconds(d time.Duration) int64 { return int64((d + time.Second - 1) / time.Second) }

func keys(patterns []pattern.Pattern) map[string]bool {
	set := make(map[string]bool, len(patterns))
	for _, p := range patterns {
		set[p.Key()] = true
	}
	return set
}

func subset(a, b map[string]bool) bool {
	for key := range a {
		if !b[key] {
			return false
		}
	}
	return true
}
