package ledger

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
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
func (l *Ledger) Outgoing(base *Ledger, now time.Time) *Ledger {
	next := &Ledger{events: base.events}
	next.Seq, next.Journal = max(base.Seq, l.Link.Pushed.Seq), base.Journal
	for _, r := range l.leases.all() {
		if r.travels() {
			next.leases.add(r.outgoing())
		}
	}
	for _, w := range l.Waiters {
		if w = w.outgoing(); !l.foreign(w.Origin) {
			w.ExpiresAt = now.Add(WaiterTerm)
		}
		next.Waiters = append(next.Waiters, w)
	}
	for _, a := range newest(l.agents.all(), func(a *Agent) int64 { return a.LastSeen.UnixMilli() }) {
		a := *a
		a.Worktree = folderName(a.Worktree)
		next.agents.add(&a)
	}
	next.published.add(newest(l.published.all(), func(p *Publication) int64 { return p.ExpiresAt.UnixMilli() })...)

	mark := Mark{Seq: next.Seq + 1, Event: l.Link.Pushed.Event, At: now}
	for _, e := range l.outbox.all() {
		mark.Event = next.append(*e).ID
	}
	next.Clones = map[string]Mark{}
	for _, id := range newest(slices.Collect(maps.Keys(base.Clones)), func(id string) int64 { return base.Clones[id].Seq }) {
		if m := base.Clones[id]; now.Sub(m.At) < JournalRetention {
			next.Clones[id] = m
		}
	}
	next.Clones[l.Clone] = mark
	return next
}

func newest[T any](all []T, when func(T) int64) []T {
	if len(all) <= maxRemembered {
		return all
	}
	slices.SortFunc(all, func(a, b T) int { return cmp.Compare(when(a), when(b)) })
	return all[len(all)-maxRemembered:]
}

func (r *Record) outgoing() *Record {
	out := *r
	out.Lease, out.private = public(r.Lease), private{}
	return &out
}

func public(v lease.Lease) lease.Lease {
	v.Worktree, v.Provisional = folderName(v.Worktree), false
	return v
}

func folderName(path string) string {
	_, name := filepath.Split(path)
	return name
}

// EncodeShared is Encode for the remote. Two clones can each be within the
// limits and together over them, and every clone would refuse that version. So
// published work, which is only advice, makes way, and failing that it is an error.
func (l *Ledger) EncodeShared() ([]byte, error) {
	data := l.Encode()
	if len(data) > maxShared {
		l.Seq, l.published = l.Seq-1, table[Publication]{}
		data = l.Encode()
	}
	records, patterns := slices.Concat(l.leases.all(), l.Waiters), 0
	for _, r := range records {
		patterns += len(r.Patterns)
	}
	return data, cmp.Or(checkTotals(len(records), patterns, 0), checkSharedSize(data))
}

// EncodeShared is Encode for the remote. If the notes of several clones are
// together over the limit, the oldest stay behind.
func (b *Notebook) EncodeShared() []byte {
	data := b.Encode()
	for checkSharedSize(data) != nil {
		b.Notes = b.Notes[len(b.Notes)/16+1:]
		data = b.Encode()
	}
	return data
}
