package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

// An Importer admits leases that were made elsewhere, with their own ids and times.
// Nothing else may add to the ledger while it is in use.
type Importer struct {
	ledger *Ledger
	usage  usage
	known  map[string]bool // the agents' names
}

// Importer returns an importer into l.
func (l *Ledger) Importer() *Importer {
	in := &Importer{l, l.usage(), map[string]bool{}}
	for s := range l.Agents.summaries {
		in.known[s.agent] = true
	}
	return in
}

// Import admits a lease, unless it conflicts with a live one.
func (in *Importer) Import(v lease.Lease, now time.Time) ([]lease.Conflict, error) {
	l := in.ledger
	v.Status = lease.Active
	r := &Record{Lease: v, Term: seconds(min(v.ExpiresAt.Sub(v.CreatedAt), lease.MaxTTL)), Fixed: true, Origin: l.Clone}
	if err := cmp.Or(CheckName(v.Agent), CheckTTL(v.ExpiresAt.Sub(now)), r.validate()); err != nil {
		return nil, err
	}
	if conflicts := l.Conflicts(Actor{Name: v.Agent, Chosen: true}, r.Parsed(), "", now); len(conflicts) > 0 {
		return conflicts, nil
	}
	if !in.known[v.Agent] {
		a := &Agent{Agent: lease.Agent{Name: v.Agent, FirstSeen: now, LastSeen: now, LastReason: v.Reason}, Origin: l.Clone}
		l.Agents.Add(a)
		in.known[v.Agent] = true
		in.usage.size += len(Marshal(a))
	}
	return nil, l.admit(r, &in.usage, lease.Details{}, now)
}

// EndImported ends imported leases that were released where they were made, and
// returns those that were live.
func (l *Ledger) EndImported(ids []string, now time.Time) []lease.Lease {
	var ended []*Record
	if len(ids) > 0 {
		ids = slices.Sorted(slices.Values(ids))
		ended = l.withID(func(id string) bool {
			_, named := slices.BinarySearch(ids, id)
			return named
		})
	}
	l.endEach(ended, lease.Details{}, now)
	return l.views(ended, now)
}
