package ledger

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

// maxShared is the limit on state, plus room for the newest events.
const maxShared = maxState + 1<<20

func checkSharedSize(data []byte) error { return checkTotals(0, 0, len(data)-(maxShared-maxState)) }

// DecodeShared is Decode for the remote's ledger, which anyone who can push may
// have written. It refuses what no clone would have, and cuts back times that a
// wrong clock has put too far ahead.
func DecodeShared(data []byte, now time.Time) (*Ledger, error) {
	if err := checkSharedSize(data); err != nil {
		return nil, err
	}
	l, err := Decode(data)
	if err != nil {
		return nil, err
	}
	if err := l.validateShared(); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	limit := func(t *time.Time, ahead time.Duration) {
		if latest := now.Add(ahead + MaxSkew); t.After(latest) {
			*t = latest
		}
	}
	for _, r := range l.leases.all() {
		r.Status, r.Everywhere, r.private = lease.Active, r.Automatic, private{}
		limit(&r.ExpiresAt, lease.MaxTTL)
	}
	for _, w := range l.Waiters {
		w.Status, w.private = lease.Waiting, private{}
		limit(&w.ExpiresAt, WaiterTerm)
	}
	for _, a := range l.agents.all() {
		limit(&a.LastSeen, 0)
	}
	for _, p := range l.published.all() {
		limit(&p.ExpiresAt, JournalRetention)
	}
	return l, nil
}

func (l *Ledger) validateShared() error {
	if max(len(l.agents.rows), len(l.published.rows), len(l.Clones)) > 2*maxRemembered || len(l.Journal.Segments) > RemoteSegments {
		return errors.New("it has more agents, clones, published work or journal than a remote keeps")
	}
	ids := map[string]bool{}
	for _, r := range slices.Concat(l.leases.all(), l.Waiters) {
		if r.Origin == "" || ids[r.ID] {
			return fmt.Errorf("lease %.20q is from no clone, or is there twice", r.ID)
		}
		ids[r.ID] = true
	}
	for _, a := range l.agents.all() {
		if a.Origin == "" || len(a.LastReason) > 3*maxReason {
			return fmt.Errorf("agent %.20q is from no clone, or its reason is over the limit of 1 KiB", a.Name)
		}
	}
	for _, p := range l.published.all() {
		if p.Origin == "" || checkStoredName(p.Agent) != nil || len(p.Work.Paths) > maxClaimPatterns {
			return fmt.Errorf("the work of %.20q is from no clone, or has over 10,000 paths", p.Agent)
		}
	}
	return nil
}

// DecodeSharedNotebook is DecodeNotebook for the remote's notes, less those that
// are past their retention or, being dated ahead, would never be.
func DecodeSharedNotebook(data []byte, now time.Time) (*Notebook, error) {
	if err := checkSharedSize(data); err != nil {
		return nil, err
	}
	b, err := DecodeNotebook(data)
	if err != nil {
		return nil, err
	}
	b.Notes = slices.DeleteFunc(b.Notes, func(n *note) bool { return n.CreatedAt.Sub(now).Abs() > noteRetention })
	return b, nil
}
