package replica

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

// Decode reads the remote's ledger, which anyone who can push may
// have written. It refuses what no clone would have, and cuts back times that a
// wrong clock has put too far ahead.
func Decode(data []byte, now time.Time) (*ledger.Ledger, error) {
	if err := ledger.CheckSharedSize(data); err != nil {
		return nil, err
	}
	l, err := ledger.Decode(data)
	if err != nil {
		return nil, err
	}
	if err := validate(l); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	limit := func(t *time.Time, ahead time.Duration) {
		if latest := now.Add(ahead + ledger.MaxSkew); t.After(latest) {
			*t = latest
		}
	}
	for _, r := range l.Leases.All() {
		r.Status, r.Everywhere, r.Private = lease.Active, r.Automatic, ledger.Private{}
		limit(&r.ExpiresAt, lease.MaxTTL)
	}
	for _, w := range l.Waiters {
		w.Status, w.Private = lease.Waiting, ledger.Private{}
		limit(&w.ExpiresAt, ledger.WaiterTerm)
	}
	for _, a := range l.Agents.All() {
		limit(&a.LastSeen, 0)
	}
	for _, p := range l.Published.All() {
		limit(&p.ExpiresAt, ledger.JournalRetention)
	}
	return l, nil
}

func validate(l *ledger.Ledger) error {
	if max(l.Agents.Len(), l.Published.Len(), len(l.Clones)) > 2*maxRemembered || len(l.Journal.Segments) > RemoteSegments {
		return errors.New("it has more agents, clones, published work or journal than a remote keeps")
	}
	ids := map[string]bool{}
	for _, r := range slices.Concat(l.Leases.All(), l.Waiters) {
		if r.Origin == "" || ids[r.ID] {
			return fmt.Errorf("lease %.20q is from no clone, or is there twice", r.ID)
		}
		ids[r.ID] = true
	}
	for _, a := range l.Agents.All() {
		if a.Origin == "" || len(a.LastReason) > 3*ledger.MaxReason {
			return fmt.Errorf("agent %.20q is from no clone, or its reason is over the limit of 1 KiB", a.Name)
		}
	}
	for _, p := range l.Published.All() {
		if p.Origin == "" || ledger.CheckStoredName(p.Agent) != nil || len(p.Work.Paths) > ledger.MaxClaimPatterns {
			return fmt.Errorf("the work of %.20q is from no clone, or has over 10,000 paths", p.Agent)
		}
	}
	return nil
}
