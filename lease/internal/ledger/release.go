package ledger

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// Release ends what s selects.
func (l *Ledger) Release(a Actor, s *Selection, now time.Time) []lease.Lease {
	pieces := l.cut(s)
	if len(pieces) > 0 {
		l.MarkSeen(a, "", now)
	}
	for _, r := range pieces {
		var d lease.Details
		if !a.owns(r) {
			d.Cause = lease.Forced
			l.Lose(r, lease.Forced, a.Name, now)
		}
		l.recordEnd(r, a.Name, d, now)
	}
	return l.views(pieces, now)
}

// Reset ends every lease.
func (l *Ledger) Reset(a Actor, now time.Time) []lease.Lease {
	return l.Release(a, whole(l.Leases.All()), now)
}

// EndForPause ends the leases that were made in a's checkout, other than another
// agent's explicit ones, those that wait for a merge, and those that have resources.
func (l *Ledger) EndForPause(a Actor, now time.Time) []lease.Lease {
	made := slices.DeleteFunc(l.Leases.All(), func(r *Record) bool {
		return r.Checkout != a.Checkout || r.Hold != nil || r.hasResource() || !r.Automatic && !a.owns(r)
	})
	l.end(made, a.Name, lease.Details{Cause: lease.Paused}, now)
	return l.views(made, now)
}

// HandOver passes what s selects to another agent, with no moment in between.
func (l *Ledger) HandOver(a Actor, s *Selection, to string, ttl time.Duration, now time.Time) (released, given []lease.Lease, _ error) {
	if len(s.parts) == 0 {
		return nil, nil, errors.New("you hold nothing there to hand over")
	}
	l.MarkSeen(a, "", now)
	taker := Actor{Name: to}
	if known := l.agent(to); known != nil {
		taker.Worktree, taker.Branch = known.Worktree, known.Branch
	}
	pieces := l.cut(s)
	for _, piece := range pieces {
		if !a.owns(piece) {
			l.Lose(piece, lease.Forced, a.Name, now)
		}
		l.recordEnd(piece, a.Name, lease.Details{To: to}, now)
	}
	var handed []pattern.Pattern
	for _, piece := range pieces {
		handed = append(handed, piece.Parsed()...)
	}
	// The giver's automatic claims would block the taker's first edit.
	l.end(l.overlapping(pattern.NewSet(handed...), func(r *Record) bool { return r.Automatic && a.owns(r) }),
		a.Name, lease.Details{Cause: lease.Superseded}, now)
	used := l.usage()
	for _, piece := range pieces {
		set := pattern.NewSet(piece.Parsed()...)
		if c := l.against(set, l.Leases.Near(set), now, taker.excludedBy); len(c) > 0 {
			return nil, nil, fmt.Errorf("cannot hand over %s: %s would still hold %s", c[0].Pattern, c[0].Holder.Agent, c[0].Through)
		}
		r := l.draft(taker, piece.Parsed(), max(ttl, piece.ExpiresAt.Sub(now)), now)
		r.Reason = piece.Reason
		if err := l.admit(r, &used, lease.Details{From: a.Name}, now); err != nil {
			return nil, nil, err
		}
		given = append(given, l.view(r, now))
	}
	return l.views(pieces, now), given, nil
}

// end removes whole leases, in the name of by.
func (l *Ledger) end(records []*Record, by string, d lease.Details, now time.Time) {
	l.Leases.Remove(records...)
	for _, r := range records {
		l.recordEnd(r, by, d, now)
	}
}

// endEach is end in the name of each lease's holder.
func (l *Ledger) endEach(records []*Record, d lease.Details, now time.Time) {
	l.Leases.Remove(records...)
	for _, r := range records {
		l.recordEnd(r, r.Agent, d, now)
	}
}

func (l *Ledger) recordEnd(r *Record, by string, d lease.Details, now time.Time) {
	r.Status = lease.Released
	l.recordLease(lease.EventRelease, by, r, d, now)
}

// EndUnconfirmed ends a lease whose claim failed for want of the remote's
// confirmation. The remote will hear of that, in case a push that we gave up on
// lands after all. The claimer has its answer, so there is no loss to tell of.
func (l *Ledger) EndUnconfirmed(a Actor, id string, now time.Time) {
	for _, r := range l.withPrefix(id) {
		if r.Pushed.IsZero() {
			l.end([]*Record{r}, r.Agent, lease.Details{Cause: lease.Unconfirmed}, now)
		}
	}
	l.Losses.Remove(slices.DeleteFunc(l.Losses.find(a.ownsRow), func(x *Loss) bool { return x.Lease.ID != id })...)
	l.Changed = true
}
