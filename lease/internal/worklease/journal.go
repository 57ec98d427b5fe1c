package worklease

import (
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// ScoreJournal grades the commits that a journal has from since onwards, as [Score] does merges,
// but by the rules that the guards apply. An automatic claim usually ends before the commit, so it
// counts for the next commit of its file in its worktree. An exempt file needs no claim, and
// without one is left out.
func ScoreJournal(events []lease.Event, since time.Time, exempt func(file string) bool) Report {
	// Times are in milliseconds. Within one, the journal's order decides.
	moment := func(i int) time.Time { return events[i].At.Add(min(time.Duration(i), time.Millisecond-1)) }

	all, _ := spans(events)
	claims := make([]Claim, len(all))
	for i, s := range all {
		claims[i] = s.claim(events)
		if s.began >= 0 { // an imported claim bound no one until it was imported
			claims[i].Created = moment(s.began)
		}
		if s.ended >= 0 {
			claims[i].ReleasedAt = moment(s.ended)
		}
	}

	commits := committed(events, since)
	changes := make([]*timedChange, len(commits))
	for i, c := range commits {
		c.at, changes[i] = moment(c.event), &c.timedChange
	}
	findCovering(claims, changes)

	report, void := newReport(), neverConfirmed(events)
	for _, c := range commits {
		var violated []Claim
		claimed := c.edited
		for _, i := range c.covering {
			switch s := all[i]; bearing(s, events[c.event]) {
			case lease.Own:
				claimed = true
			case lease.Violated:
				if !void[s.ID] {
					violated = append(violated, s.claim(events))
				}
			}
		}
		if claimed || len(violated) > 0 || !exempt(c.File) {
			report.add(c.Change, violated, claimed)
		}
	}
	return report
}

// A committedFile is one file of a commit event.
type committedFile struct {
	timedChange
	event  int
	edited bool // under an automatic claim, since it was last committed in that worktree
}

func committed(events []lease.Event, since time.Time) (files []*committedFile) {
	type place struct{ worktree, key string }
	edited := map[place]bool{}
	for i, e := range events {
		d := e.Details
		if d.Lease != nil && d.Lease.Automatic {
			for _, text := range d.Lease.Patterns {
				p, _ := pattern.Parse(text) // one that is damaged matches nothing
				edited[place{d.Lease.Worktree, p.Key()}] = true
			}
		}
		if e.Kind != lease.EventCommit {
			continue
		}
		for _, file := range d.Files {
			here := place{d.Worktree, pattern.Literal(file).Key()}
			if !e.At.Before(since) {
				change := Change{Agent: e.Agent, File: file, Commit: d.Commit}
				files = append(files, &committedFile{timedChange{Change: change}, i, edited[here]})
			}
			delete(edited, here)
		}
	}
	return files
}

// bearing takes the guard's word on a lease. One that the guard had not heard of is another machine's.
func bearing(s *span, commit lease.Event) lease.Bearing {
	switch known, ok := commit.Details.Leases[s.ID]; {
	case ok:
		return known
	case s.Agent == commit.Agent:
		return lease.Own
	case s.Automatic:
		return lease.Passed
	}
	return lease.Violated
}

// neverConfirmed returns the ids of the provisional leases that the remote did not take.
func neverConfirmed(events []lease.Event) map[string]bool {
	void := map[string]bool{}
	for _, e := range events {
		if d := e.Details; d.Lease != nil && (d.Cause == lease.Outrun || d.Cause == lease.Unconfirmed) {
			void[d.Lease.ID] = true
		}
	}
	return void
}
