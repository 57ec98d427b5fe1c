package replica

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// Rebase makes l the remote's version, plus whatever of ours it lacks and has
// room for. It leaves the remote's as it was, and reads l's own segments with read.
//
// It does not assume that this version follows the one that it saw last. A clone
// keeps its own leases, even if the remote lacks them, unless the journal says that
// someone ended them. So a ref that was deleted or rolled back is simply refilled.
func (l Replica) Rebase(remote Remote, read ledger.SegmentReader, now time.Time) {
	if l.pushedByCopy(remote.Clones[l.Clone]) {
		l.takeNewCloneID()
	}
	l.acknowledge(remote.Clones[l.Clone])
	l.Link.Commit, l.Link.Behind, l.Changed = remote.Commit, false, true
	l.applyReleases(l.catchUp(remote, read), now)
	l.rebaseAgents(remote.Ledger)
	l.rebasePublished(remote.Ledger, now)
	l.rebaseWaiters(remote.Ledger)
	l.rebaseLeases(remote.Ledger, now)
}

// applyReleases takes out of our copy what other machines have released.
func (l Replica) applyReleases(news []*ledger.Entry, now time.Time) {
	known := byID(l.Leases.All())
	var emptied []*ledger.Record
	for _, e := range news {
		if e.Kind != lease.EventRelease || e.Details.Lease == nil || known[e.Details.Lease.ID] == nil {
			continue
		}
		r := known[e.Details.Lease.ID]
		gone := *r
		gone.SetPatterns(among(r.Parsed(), e.Details.Lease.Patterns, true))
		if r.SetPatterns(among(r.Parsed(), e.Details.Lease.Patterns, false)); len(r.Patterns) == 0 {
			emptied = append(emptied, r)
		}
		forced := e.Details.Cause == lease.Forced || e.Details.To != "" && e.Agent != r.Agent
		if forced && len(gone.Patterns) > 0 && l.HeldHere(r) {
			l.Lose(&gone, lease.Forced, e.Agent, now)
		}
	}
	l.Leases.Remove(emptied...)
}

func (l Replica) rebaseLeases(remote *ledger.Ledger, now time.Time) {
	ours := l.Leases.All()
	missing, released := byID(ours), l.releasedHere()
	l.Leases = ledger.Table[ledger.Record]{}

	for _, theirs := range remote.Leases.All() {
		if !theirs.Shared() { // an older release has pushed a member of a pool
			continue
		}
		local := missing[theirs.ID]
		delete(missing, theirs.ID)
		r := merge(theirs, local, released[theirs.ID])
		ended := len(r.Patterns) == 0 || local == nil && !l.Foreign(r.Origin)
		if !ended && r.ExpiresAt.Add(r.Grace()).After(now) {
			l.Leases.Add(r)
		}
		if r.ExpiresAt.After(now) && (ended || r.ExpiresAt.After(r.Pushed) || len(ledger.Unpooled(r.Parsed())) < len(ledger.Unpooled(theirs.Parsed()))) {
			l.Link.Behind = true
		}
	}
	confirmed := ledger.Ledger{Leases: l.Leases}
	for _, r := range ours {
		switch {
		case missing[r.ID] == nil || l.Foreign(r.Origin) && r.Shared():
		case excludes(&confirmed, r) || l.jumpsQueue(r, remote, now):
			l.endOutrun(r, now)
		default:
			r.Pushed = time.Time{}
			l.Leases.Add(r)
			l.Link.Behind = l.Link.Behind || r.Shared()
		}
	}
}

// releasedHere returns the patterns, by lease, whose release is not pushed yet.
func (l Replica) releasedHere() map[string][]string {
	released := map[string][]string{}
	for _, e := range l.Outbox.All() {
		if v := e.Details.Lease; e.Kind == lease.EventRelease && v != nil {
			released[v.ID] = append(released[v.ID], v.Patterns...)
		}
	}
	return released
}

// merge combines the remote's version of a lease with ours, if we have one.
// Patterns only ever leave a lease, and its expiry only moves later, unless our clock has stepped back.
func merge(r, local *ledger.Record, released []string) *ledger.Record {
	merged, patterns := *r, among(ledger.Unpooled(r.Parsed()), released, false)
	if local != nil {
		if local.ExpiresAt.After(r.ExpiresAt) || local.Renewals > r.Renewals {
			merged = *local
			merged.ExpiresAt = slices.MaxFunc([]time.Time{r.ExpiresAt, local.ExpiresAt}, time.Time.Compare)
		}
		if local.Shortened {
			merged.ExpiresAt = local.ExpiresAt
		}
		merged.Worktree, merged.Private = local.Worktree, local.Private
		patterns = slices.DeleteFunc(slices.Clone(local.Parsed()), lacking(patterns))
	}
	merged.Pushed, merged.Ticket = r.ExpiresAt, ""
	merged.SetPatterns(patterns)
	return &merged
}

// lacking returns a test for the patterns that should be in the remote's list, and are not.
func lacking(list []pattern.Pattern) func(pattern.Pattern) bool {
	listed := make(map[string]bool, len(list))
	for _, p := range list {
		listed[p.String()] = true
	}
	return func(p pattern.Pattern) bool { return !listed[p.String()] && !ledger.Pooled(p.String()) }
}

// excludes reports whether another agent's lease in l overlaps r.
func excludes(l *ledger.Ledger, r *ledger.Record) bool {
	return slices.ContainsFunc(l.Overlapping(pattern.NewSet(ledger.Unpooled(r.Parsed())...)), func(other *ledger.Record) bool {
		return other.Agent != r.Agent && !slices.Contains(r.PassedHolds, other.ID) && !r.Tolerates(other)
	})
}

// rebaseAgents takes the newest record of each agent.
func (l Replica) rebaseAgents(remote *ledger.Ledger) {
	known := map[string]*ledger.Agent{}
	for _, a := range l.Agents.All() {
		known[a.Name] = a
	}
	for _, theirs := range remote.Agents.All() {
		if ours := known[theirs.Name]; ours == nil {
			known[theirs.Name] = new(*theirs)
			l.Agents.Add(known[theirs.Name])
		} else if theirs.LastSeen.After(ours.LastSeen) || theirs.Ended && theirs.LastSeen.Equal(ours.LastSeen) {
			*ours = *theirs
		}
	}
}

func byID(records []*ledger.Record) map[string]*ledger.Record {
	index := make(map[string]*ledger.Record, len(records))
	for _, r := range records {
		index[r.ID] = r
	}
	return index
}

// among returns the patterns that are, or that are not, spelled in a list.
func among(patterns []pattern.Pattern, list []string, are bool) []pattern.Pattern {
	listed := make(map[string]bool, len(list))
	for _, s := range list {
		listed[s] = true
	}
	return slices.DeleteFunc(slices.Clone(patterns), func(p pattern.Pattern) bool { return listed[p.String()] != are })
}
