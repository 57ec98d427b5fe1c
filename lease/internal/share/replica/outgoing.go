package replica

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

const (
	// RemoteSegments is how many of the journal's segments the remote keeps.
	RemoteSegments = 4
	// The remote keeps only the newest this many agents, clones and
	// publications, since every job in CI is a new clone.
	maxRemembered = 1000
)

// Outgoing returns the version that should follow base on the remote: l, less
// what is private to this machine. l must have been rebased on base, which
// Outgoing takes apart.
func (l Replica) Outgoing(base *ledger.Ledger, now time.Time) *ledger.Ledger {
	next := new(ledger.Ledger)
	next.Seq, next.Journal = max(base.Seq, l.Link.Pushed.Seq), base.Journal
	for _, r := range l.Leases.All() {
		if r.Shared() {
			next.Leases.Add(public(r))
		}
	}
	for _, a := range newest(l.Agents.All(), func(a *ledger.Agent) int64 { return a.LastSeen.UnixMilli() }) {
		a := *a
		a.Worktree = ledger.FolderName(a.Worktree)
		next.Agents.Add(&a)
	}
	next.Published.Add(newest(l.Published.All(), func(p *ledger.Publication) int64 { return p.ExpiresAt.UnixMilli() })...)

	mark := ledger.Mark{Seq: next.Seq + 1, Event: l.Link.Pushed.Event, At: now}
	for _, e := range l.Outbox.All() {
		mark.Event = next.Journal.Append(*e).ID
	}
	next.Clones = map[string]ledger.Mark{}
	for _, id := range newest(slices.Collect(maps.Keys(base.Clones)), func(id string) int64 { return base.Clones[id].Seq }) {
		if m := base.Clones[id]; now.Sub(m.At) < ledger.JournalRetention {
			next.Clones[id] = m
		}
	}
	next.Clones[l.Clone] = mark
	next.Waiters = l.outgoingWaiters(base, next, now)
	return next
}

func newest[T any](all []T, when func(T) int64) []T {
	if len(all) <= maxRemembered {
		return all
	}
	slices.SortFunc(all, func(a, b T) int { return cmp.Compare(when(a), when(b)) })
	return all[len(all)-maxRemembered:]
}

func public(r *ledger.Record) *ledger.Record {
	out := *r
	out.Lease, out.Private = ledger.Public(r.Lease), ledger.Private{}
	out.SetPatterns(ledger.Unpooled(r.Parsed()))
	return &out
}

// Encode returns the blob of the remote's next version. Two clones can each be within the
// limits and together over them, and every clone would refuse that version. So
// published work, which is only advice, is left out, and if that is not enough it is an error.
func Encode(l *ledger.Ledger) ([]byte, error) {
	data := l.Encode()
	if ledger.CheckSharedSize(data) != nil {
		l.Seq, l.Published = l.Seq-1, ledger.Table[ledger.Publication]{}
		data = l.Encode()
	}
	return data, cmp.Or(ledger.CheckRecords(slices.Concat(l.Leases.All(), l.Waiters)), ledger.CheckSharedSize(data))
}
