package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A Remote is one version of the remote's ledger.
type Remote struct {
	*Ledger
	Commit string
	Sealed SegmentReader
}

// Rebase makes l the remote's version, plus whatever of ours it lacks and has
// room for. It leaves the remote's as it was, and reads l's own segments with read.
//
// It does not assume that this version follows the last. A clone has the last
// word on the leases that it answers for, unless the journal says that another
// ended them, so a ref that was deleted or rolled back needs no case of its own.
func (l *Ledger) Rebase(remote Remote, read SegmentReader, now time.Time) {
	if l.hasTwin(remote.Clones[l.Clone]) {
		l.secede()
	}
	l.acknowledge(remote.Clones[l.Clone])
	l.Link.Commit, l.Link.Behind, l.changed = remote.Commit, false, true
	l.applyReleases(l.catchUp(remote, read), now)
	l.rebasePresence(remote.Ledger)
	l.rebaseWaiters(remote.Ledger, now)
	l.rebaseLeases(remote.Ledger, now)
}

// applyReleases takes out of our copy what other machines have released.
func (l *Ledger) applyReleases(news []*Entry, now time.Time) {
	known := byID(l.leases.all())
	var emptied []*Record
	for _, e := range news {
		if e.Kind != lease.EventRelease || e.Details.Lease == nil || known[e.Details.Lease.ID] == nil {
			continue
		}
		r := known[e.Details.Lease.ID]
		gone := *r
		gone.setPatterns(among(r.patterns(), e.Details.Lease.Patterns, true))
		if r.setPatterns(among(r.patterns(), e.Details.Lease.Patterns, false)); len(r.Patterns) == 0 {
			emptied = append(emptied, r)
		}
		forced := e.Details.Cause == lease.Forced || e.Details.To != "" && e.Agent != r.Agent
		if forced && len(gone.Patterns) > 0 && l.heldHere(r) {
			l.lose(&gone, lease.Forced, e.Agent, now)
		}
	}
	l.leases.remove(emptied...)
}

func (l *Ledger) rebaseLeases(remote *Ledger, now time.Time) {
	ours := l.leases.all()
	missing, released := byID(ours), l.releasedHere()
	l.leases = table[Record]{}

	for _, theirs := range remote.leases.all() {
		local := missing[theirs.ID]
		delete(missing, theirs.ID)
		r := theirs.merge(local, released[theirs.ID])
		ended := len(r.Patterns) == 0 || local == nil && !l.foreign(r.Origin)
		if !ended && r.ExpiresAt.Add(r.leeway()).After(now) {
			l.leases.add(r)
		}
		if r.ExpiresAt.After(now) && (ended || r.ExpiresAt.After(r.Pushed) || len(r.Patterns) < len(theirs.Patterns)) {
			l.Link.Behind = true
		}
	}
	confirmed := Ledger{leases: l.leases}
	for _, r := range ours {
		switch {
		case missing[r.ID] == nil || l.foreign(r.Origin):
		case confirmed.excludes(r) || l.jumpsQueue(r, remote, now):
			l.concede(r, now)
		default:
			r.Pushed = time.Time{}
			l.leases.add(r)
			l.Link.Behind = l.Link.Behind || r.travels()
		}
	}
}

// releasedHere returns the patterns, by lease, whose release is not pushed yet.
func (l *Ledger) releasedHere() map[string][]string {
	released := map[string][]string{}
	for _, e := range l.outbox.all() {
		if v := e.Details.Lease; e.Kind == lease.EventRelease && v != nil {
			released[v.ID] = append(released[v.ID], v.Patterns...)
		}
	}
	return released
}

// merge combines the remote's version of a lease with ours, if we have one.
// Patterns only ever leave a lease, and its expiry only moves later.
func (r *Record) merge(local *Record, released []string) *Record {
	merged, patterns := *r, among(r.patterns(), released, false)
	if local != nil {
		if local.ExpiresAt.After(r.ExpiresAt) || local.Renewals > r.Renewals {
			merged = *local
			merged.ExpiresAt = slices.MaxFunc([]time.Time{r.ExpiresAt, local.ExpiresAt}, time.Time.Compare)
		}
		merged.Worktree, merged.private = local.Worktree, local.private
		patterns = among(patterns, local.Patterns, true)
	}
	merged.Pushed, merged.Ticket = r.ExpiresAt, ""
	merged.setPatterns(patterns)
	return &merged
}

// excludes reports whether another agent's lease in l overlaps r.
func (l *Ledger) excludes(r *Record) bool {
	return slices.ContainsFunc(l.overlapping(pattern.NewSet(r.patterns()...)), func(other *Record) bool {
		return other.Agent != r.Agent && !slices.Contains(r.Past, other.ID)
	})
}

// jumpsQueue reports whether r was claimed just now, from a copy that lacked
// someone who waits for it on another machine.
func (l *Ledger) jumpsQueue(r *Record, remote *Ledger, now time.Time) bool {
	return r.Ticket != "" && now.Sub(r.CreatedAt) < WaiterTerm &&
		slices.ContainsFunc(remote.ahead(r.Agent, pattern.NewSet(r.patterns()...), r.Ticket), func(w *Record) bool {
			return l.foreign(w.Origin) && w.ExpiresAt.After(now)
		})
}

// rebaseWaiters takes the remote's order, and our own word on who of ours still waits.
func (l *Ledger) rebaseWaiters(remote *Ledger, now time.Time) {
	ours := slices.DeleteFunc(l.Waiters, func(w *Record) bool { return l.foreign(w.Origin) })
	l.Waiters = nil
	for _, w := range remote.Waiters {
		switch i := slices.IndexFunc(ours, func(o *Record) bool { return o.ID == w.ID }); {
		case i >= 0:
			ours[i].Pushed = now
			l.Waiters = append(l.Waiters, ours[i])
			ours = slices.Delete(ours, i, i+1)
		case l.foreign(w.Origin):
			l.Waiters = append(l.Waiters, new(*w))
		default:
			l.Link.Behind = true
		}
	}
	for _, w := range ours {
		at := len(l.Waiters)
		// One that another machine took for dead gets its place back.
		for !w.Pushed.IsZero() && at > 0 && l.Waiters[at-1].CreatedAt.After(w.CreatedAt) {
			at--
		}
		l.Waiters, l.Link.Behind = slices.Insert(l.Waiters, at, w), true
	}
}

// rebasePresence takes the latest word on each agent, and others' published work.
func (l *Ledger) rebasePresence(remote *Ledger) {
	known := map[string]*Agent{}
	for _, a := range l.agents.all() {
		known[a.Name] = a
	}
	for _, theirs := range remote.agents.all() {
		if ours := known[theirs.Name]; ours == nil {
			known[theirs.Name] = new(*theirs)
			l.agents.add(known[theirs.Name])
		} else if theirs.LastSeen.After(ours.LastSeen) {
			*ours = *theirs
		}
	}
	l.published = tableOf(slices.Concat(
		slices.DeleteFunc(remote.published.all(), func(p *Publication) bool { return !l.foreign(p.Origin) }),
		slices.DeleteFunc(l.published.all(), func(p *Publication) bool { return l.foreign(p.Origin) }),
	))
	l.Link.Behind = l.Link.Behind || l.lacksLandings(remote)
}

func byID(records []*Record) map[string]*Record {
	index := make(map[string]*Record, len(records))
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
