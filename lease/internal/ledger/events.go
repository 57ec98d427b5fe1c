package ledger

import (
	"fmt"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// record journals an event that other machines should see too.
func (l *Ledger) record(kind lease.Kind, agent string, d lease.Details, now time.Time) {
	e := l.RecordLocal(kind, agent, d, now)
	if l.Link != nil {
		l.post(*e)
	}
}

// RecordLocal journals an event that stays in this clone.
func (l *Ledger) RecordLocal(kind lease.Kind, agent string, d lease.Details, now time.Time) *Entry {
	e := l.Journal.Append(Entry{Event: lease.Event{ID: NewID(), At: now, Kind: kind, Agent: agent, Details: d}, Origin: l.Clone})
	l.NewEvents, l.Changed = append(l.NewEvents, e.Event), true
	return e
}

func (l *Ledger) recordLease(kind lease.Kind, agent string, r *Record, d lease.Details, now time.Time) {
	d.Lease = new(r.Lease)
	if r.BindsEverywhere() {
		l.record(kind, agent, d, now)
	} else {
		l.RecordLocal(kind, agent, d, now)
	}
}

// RecordNote journals a note. Its whole text is stored with the notes.
func (l *Ledger) RecordNote(a Actor, n lease.Note, now time.Time) {
	l.MarkSeen(a, "", now)
	l.record(lease.EventNote, a.Name, lease.Details{To: n.To, Message: fmt.Sprintf("%.200s", n.Message)}, now)
}

// Deny journals that conflicts stopped a, or else that others' unmerged changes did.
func (l *Ledger) Deny(a Actor, conflicts []lease.Conflict, unmerged []lease.Unmerged, reason string, now time.Time) {
	l.DenyFor(a, lease.UnmergedChanges, conflicts, unmerged, reason, now)
}

// DenyFor is Deny with the cause to record if there are no conflicts.
func (l *Ledger) DenyFor(a Actor, cause lease.Cause, conflicts []lease.Conflict, changes []lease.Unmerged, reason string, now time.Time) {
	all := slices.Clip(conflicts)
	for _, u := range changes {
		all = append(all, lease.Conflict{Pattern: u.Path, Example: u.Path, Holder: lease.Lease{Agent: u.Agent}})
	}
	d := denialDetails(all, reason)
	if len(conflicts) == 0 {
		d.Cause = cause
	} else if conflicts[0].Holder.Status == lease.Waiting {
		d.Cause = lease.Awaited
	}
	l.MarkSeen(a, reason, now)
	l.record(lease.EventDeny, a.Name, d, now)
}

// DenyIncident journals that a was stopped from causing an incident.
func (l *Ledger) DenyIncident(a Actor, i lease.Incident, now time.Time) {
	d := lease.Details{Cause: lease.Cause(i.Kind), Holder: i.Agent}
	for _, p := range Literals(i.Paths) {
		d.Patterns = append(d.Patterns, p.String())
	}
	l.MarkSeen(a, "", now)
	l.RecordLocal(lease.EventDeny, a.Name, d, now)
}

// denialDetails sums up conflicts for the journal.
func denialDetails(conflicts []lease.Conflict, reason string) lease.Details {
	d := lease.Details{Reason: reason, Holder: conflicts[0].Holder.Agent, Path: conflicts[0].Example}
	for _, c := range conflicts[:min(len(conflicts), 100)] {
		if !slices.Contains(d.Patterns, c.Pattern) {
			d.Patterns = append(d.Patterns, c.Pattern)
		}
	}
	return d
}

// RecordCommit journals a commit, and a violation if it went into others' leases.
func (l *Ledger) RecordCommit(a Actor, id string, files []pattern.Pattern, now time.Time) []lease.Conflict {
	l.MarkSeen(a, "", now)
	conflicts := l.EditConflicts(a, files, now)
	d := lease.Details{Commit: id, Worktree: a.Worktree, Leases: map[string]lease.Bearing{}}
	for _, r := range l.Overlapping(pattern.NewSet(files...)) {
		switch {
		case a.stoppedBy(r):
			d.Leases[r.ID] = lease.Violated
		case a.owns(r):
			d.Leases[r.ID] = lease.Own
		default:
			d.Leases[r.ID] = lease.Passed
		}
	}
	for _, file := range files {
		path, _ := file.Path()
		d.Files = append(d.Files, path)
	}
	l.record(lease.EventCommit, a.Name, d, now)
	if len(conflicts) > 0 {
		d := denialDetails(conflicts, "")
		d.Commit = id
		l.record(lease.EventViolation, a.Name, d, now)
	}
	return conflicts
}
