package ledger

import (
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// maxCatchUp bounds the events that one merge takes from the remote's journal.
const maxCatchUp = 10_000

// Rebase makes l the remote's version, named commit, plus whatever of ours the
// remote lacks and still has room for. It leaves remote as it was.
func (l *Ledger) Rebase(remote *Ledger, commit string, read SegmentReader, now time.Time) {
	mark := remote.Clones[l.Clone]
	// The ref was deleted or rolled back if it has forgotten our last push.
	forgotten := remote.Epoch != l.Link.Epoch || mark.Seq < l.Link.Pushed
	if remote.Epoch != l.Link.Epoch {
		l.Link.Journal = 0
	}
	l.acknowledge(mark.Event)
	news := l.catchUp(remote, read)
	l.Link.Commit, l.Link.Epoch, l.Link.Pushed, l.Link.Behind = commit, remote.Epoch, mark.Seq, false

	l.rebaseLeases(remote, forgotten, news, now)
	l.rebaseWaiters(remote)
	l.rebasePresence(remote)
	l.changed = true
}

// acknowledge empties the outbox up to an event that the remote has. That is
// how a push whose reply was lost is not applied twice.
func (l *Ledger) acknowledge(event string) {
	outbox := l.outbox.all()
	landed := outbox[:slices.IndexFunc(outbox, func(e *Entry) bool { return e.ID == event })+1]
	l.outbox.remove(landed...)
	pushed := map[string]time.Time{}
	for _, e := range landed {
		if v := e.Details.Lease; v != nil {
			pushed[v.ID] = v.ExpiresAt
		}
	}
	for _, r := range l.leases.all() {
		if until, ok := pushed[r.ID]; ok {
			r.Pushed = until
		}
	}
}

// catchUp copies other clones' new events into our journal, and returns them.
func (l *Ledger) catchUp(remote *Ledger, read SegmentReader) []*Entry {
	entries, err := remote.Entries(max(l.Link.Journal, remote.Journal.Seq-maxCatchUp), read)
	if err != nil { // damaged history is no reason to stop claims
		entries = slices.DeleteFunc(remote.events.all(), func(e *Entry) bool { return e.Seq <= l.Link.Journal })
	}
	entries = slices.DeleteFunc(entries, func(e *Entry) bool { return e.Origin == l.Clone })
	for _, e := range entries {
		l.append(*e)
	}
	l.Link.Journal = remote.Journal.Seq
	return entries
}

func (l *Ledger) rebaseLeases(remote *Ledger, forgotten bool, news []*Entry, now time.Time) {
	ours := l.leases.all()
	known := make(map[string]*Record, len(ours))
	for _, r := range ours {
		known[r.ID] = r
	}
	released := l.releasedOffline()
	l.leases = table[Record]{}

	for _, theirs := range remote.leases.all() {
		local := known[theirs.ID]
		r := theirs.incoming(local, released[theirs.ID], now)
		// A rollback brings back leases of ours that we have since ended.
		if len(r.Patterns) == 0 || local == nil && (forgotten && r.Origin == l.Clone || !r.ExpiresAt.Add(r.leeway()).After(now)) {
			l.Link.Behind = l.Link.Behind || r.Pushed.After(now)
			continue
		}
		if local != nil && len(r.Patterns) < len(local.Patterns) {
			l.loseRemotely(local, r, news, now)
		}
		delete(known, r.ID)
		l.leases.add(r)
		l.Link.Behind = l.Link.Behind || r.ExpiresAt.After(r.Pushed)
	}

	for _, r := range ours {
		switch {
		case known[r.ID] == nil:
		case r.travels() && (l.foreign(r.Origin) || !forgotten && r.Pushed.After(now)):
			l.loseRemotely(r, nil, news, now)
		default:
			l.resubmit(r, now)
		}
	}
}

// releasedOffline returns the patterns, by lease, that the remote still thinks we hold.
func (l *Ledger) releasedOffline() map[string][]string {
	released := map[string][]string{}
	for _, e := range l.outbox.all() {
		if v := e.Details.Lease; e.Kind == lease.EventRelease && v != nil {
			released[v.ID] = append(released[v.ID], v.Patterns...)
		}
	}
	return released
}

// incoming merges the remote's version of a lease with ours, if we have one.
// Patterns only ever leave a lease, and its expiry only moves later.
func (r *Record) incoming(local *Record, released []string, now time.Time) *Record {
	merged := r.outgoing()
	merged.Status, merged.Everywhere = lease.Active, r.Automatic
	if latest := now.Add(lease.MaxTTL + MaxSkew); merged.ExpiresAt.After(latest) {
		merged.ExpiresAt = latest
	}
	pushed := merged.ExpiresAt
	if local != nil {
		merged.Worktree, merged.private = local.Worktree, local.private
		if local.ExpiresAt.After(pushed) || local.Renewals > r.Renewals {
			*merged = *local
			merged.ExpiresAt = slices.MaxFunc([]time.Time{pushed, local.ExpiresAt}, time.Time.Compare)
		}
	}
	merged.Pushed = pushed
	merged.setPatterns(slices.DeleteFunc(slices.Clone(r.patterns()), func(p pattern.Pattern) bool {
		return slices.Contains(released, p.String())
	}))
	return merged
}

// resubmit puts back a lease of ours that the remote lacks, unless one that the
// remote has confirmed stands in its way.
func (l *Ledger) resubmit(r *Record, now time.Time) {
	r.Pushed = time.Time{}
	beaten := slices.ContainsFunc(l.overlapping(pattern.NewSet(r.patterns()...)), func(other *Record) bool {
		return other.Agent != r.Agent && !other.Pushed.IsZero() && !slices.Contains(r.Past, other.ID)
	})
	if !beaten {
		l.leases.add(r)
		l.Link.Behind = l.Link.Behind || r.travels()
		return
	}
	l.lose(r, lease.Outrun, "", now)
	l.withdraw(r, lease.Outrun, now)
}

// withdraw journals the end of a lease that the remote never confirmed. The
// remote gets no word of its claim, but does of its release, in case a push
// that we gave up on lands after all.
func (l *Ledger) withdraw(r *Record, cause lease.Cause, now time.Time) {
	l.outbox.remove(slices.DeleteFunc(l.outbox.all(), func(e *Entry) bool {
		return cause != lease.Outrun || e.Details.Lease == nil || e.Details.Lease.ID != r.ID
	})...)
	r.Status = lease.Released
	d := lease.Details{Lease: new(r.Lease), Cause: cause}
	if cause == lease.Outrun {
		l.recordLocal(lease.EventRelease, r.Agent, d, now)
	} else {
		l.record(lease.EventRelease, r.Agent, d, now)
	}
}

// Withdraw ends a lease whose claim failed for want of the remote's
// confirmation. Its claimer has the answer, so there is no loss to tell of.
func (l *Ledger) Withdraw(a Actor, id string, now time.Time) {
	for _, r := range l.withPrefix(id) {
		if r.Pushed.IsZero() {
			l.leases.remove(r)
			l.withdraw(r, lease.Unconfirmed, now)
		}
	}
	l.losses.remove(slices.DeleteFunc(l.losses.find(a.ownsRow), func(x *loss) bool { return x.Lease.ID != id })...)
	l.changed = true
}

// Lease returns the live lease with that id.
func (l *Ledger) Lease(id string, now time.Time) (lease.Lease, bool) {
	if found := l.withPrefix(id); len(found) == 1 {
		return l.view(found[0], now), true
	}
	return lease.Lease{}, false
}

// loseRemotely notes what another machine has forced from r, which leaves rest.
func (l *Ledger) loseRemotely(r, rest *Record, news []*Entry, now time.Time) {
	i := slices.IndexFunc(news, func(e *Entry) bool {
		return e.Kind == lease.EventRelease && e.Details.Lease != nil && e.Details.Lease.ID == r.ID
	})
	if i < 0 && !l.foreign(r.Origin) { // it ran out by another machine's clock
		l.lose(r, lease.Outrun, "", now)
	}
	if i < 0 || news[i].Details.Cause != lease.Forced || l.foreign(r.Origin) && !l.worksHere(r.Agent) {
		return
	}
	lost := *r
	lost.Patterns = slices.DeleteFunc(slices.Clone(r.Patterns), func(p string) bool {
		return rest != nil && slices.Contains(rest.Patterns, p)
	})
	l.lose(&lost, lease.Forced, news[i].Agent, now)
}

func (l *Ledger) worksHere(name string) bool {
	a := l.agent(name)
	return a != nil && !l.foreign(a.Origin)
}

// rebaseWaiters takes the remote's order, and our own word on who of ours still waits.
func (l *Ledger) rebaseWaiters(remote *Ledger) {
	ours := slices.DeleteFunc(l.Waiters, func(w *Record) bool { return l.foreign(w.Origin) })
	l.Waiters = nil
	for _, w := range remote.Waiters {
		switch i := slices.IndexFunc(ours, func(o *Record) bool { return o.ID == w.ID }); {
		case i >= 0:
			l.Waiters = append(l.Waiters, ours[i])
			ours = slices.Delete(ours, i, i+1)
		case l.foreign(w.Origin):
			w = w.outgoing()
			w.Status = lease.Waiting
			l.Waiters = append(l.Waiters, w)
		default:
			l.Link.Behind = true
		}
	}
	l.Waiters = append(l.Waiters, ours...)
	l.Link.Behind = l.Link.Behind || len(ours) > 0
}

// rebasePresence takes the latest word on each agent, and others' published work.
func (l *Ledger) rebasePresence(remote *Ledger) {
	known := map[string]*Agent{}
	for _, a := range l.agents.all() {
		known[a.Name] = a
	}
	for _, theirs := range remote.agents.all() {
		if ours := known[theirs.Name]; ours == nil {
			l.agents.add(new(*theirs))
		} else if theirs.LastSeen.After(ours.LastSeen) {
			*ours = *theirs
		}
	}
	l.published = tableOf(slices.Concat(
		slices.DeleteFunc(remote.published.all(), func(p *Publication) bool { return !l.foreign(p.Origin) }),
		slices.DeleteFunc(l.published.all(), func(p *Publication) bool { return l.foreign(p.Origin) }),
	))
}
