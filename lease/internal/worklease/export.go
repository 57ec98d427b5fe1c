package worklease

import (
	"cmp"
	"crypto/sha256"
	"io"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// An Entry is one claim of an export, and the lease that it is a part of.
type Entry struct {
	Claim
	Lease lease.Lease
	// Source is the id of the claim that the lease was imported from, if this one stands for it.
	// The two differ where the import changed something, such as a glob's spelling.
	Source string
	// Widened has the globs that stand for each pattern that worklease cannot express.
	Widened map[string][]string
}

// Imported reports whether a lease came from a registry. It keeps its claim's id, which is longer
// than any of ours.
func Imported(l lease.Lease) bool { return len(l.ID) == 2*sha256.Size }

// Export returns a journal's leases as claims. A later export has the same claims under the same
// ids, with the releases and claims that have followed.
func Export(events []lease.Event, live []lease.Lease, now time.Time) []Entry {
	all, open := spans(events)
	for _, l := range live {
		if open[l.ID] == nil { // it was claimed on another machine, before that began to share
			all = append(all, &span{Lease: l, first: true, began: -1, ended: -1})
		}
		delete(open, l.ID)
	}
	var entries []Entry
	index := map[string]int{} // by the claim's id
	for _, s := range all {
		e := s.entry(events)
		if open[s.ID] == s && now.Before(s.ExpiresAt) { // the journal has missed its end
			e.ReleasedAt = now
		}
		// Spans that are alike, as after one renewal of two leases on a path, have one id.
		// That claim lasts as long as any of them.
		switch i, again := index[e.ID]; {
		case len(e.Globs) == 0:
		case !again:
			index[e.ID], entries = len(entries), append(entries, e)
		case e.ReleasedAt.IsZero() || !entries[i].ReleasedAt.IsZero() && e.ReleasedAt.After(entries[i].ReleasedAt):
			entries[i].ReleasedBy, entries[i].ReleasedAt = e.ReleasedBy, e.ReleasedAt
		}
	}
	return entries
}

func (s *span) entry(events []lease.Event) Entry {
	e := Entry{Lease: s.Lease, Widened: map[string][]string{}}
	var globs []string
	for _, text := range s.Patterns {
		p, _ := pattern.Parse(text) // one that is damaged has no globs
		some, widened := Widen(p)
		if globs = append(globs, some...); widened {
			e.Widened[text] = some
		}
	}
	e.Claim = NewClaim(s.Agent, slices.Compact(globs), s.Reason, s.CreatedAt, s.ExpiresAt)
	if s.ended >= 0 {
		e.ReleasedBy, e.ReleasedAt = events[s.ended].Agent, events[s.ended].At
	}
	if s.first && Imported(s.Lease) {
		e.Source = s.ID
	}
	return e
}

// WriteEntry writes e's lines of a registry.
func WriteEntry(w io.Writer, e Entry) error {
	if err := WriteClaim(w, e.Claim); err != nil || e.Source == "" || e.Source == e.ID || e.ReleasedAt.IsZero() {
		return err
	}
	return WriteRelease(w, Release{ClaimID: e.Source, Agent: cmp.Or(e.ReleasedBy, e.Agent), At: e.ReleasedAt})
}
