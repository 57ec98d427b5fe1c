package ledger

import (
	"slices"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// Hold keeps what s selects until work has reached trunk. Patterns that cover
// none of the work are released now, as is an automatic claim on a file that
// another agent has started on too.
func (l *Ledger) Hold(a Actor, s *Selection, work Work, now time.Time) (released, held []lease.Lease) {
	l.MarkSeen(a, "", now)
	work = l.withoutInherited(a, work)
	changed := pattern.NewSet(Literals(work.Paths)...)
	keep, drop := new(Selection), new(Selection)
	for _, p := range s.parts {
		kept := map[string]bool{}
		for _, named := range p.record.Parsed() {
			if p.keys[named.Key()] && Touches(changed, named) && (p.record.BindsEverywhere() || !l.claimedByOthers(a, named)) {
				kept[named.Key()] = true
				delete(p.keys, named.Key())
			}
		}
		if len(kept) > 0 {
			keep.parts = append(keep.parts, &part{p.record, kept})
		}
		if len(p.keys) > 0 {
			drop.parts = append(drop.parts, p)
		}
	}
	released = l.Release(a, drop, now)
	for _, piece := range l.cut(keep) {
		r := l.draft(a, piece.Parsed(), lease.MaxTTL, now)
		r.Agent, r.Reason, r.Fixed, r.WhenMerged, r.Hold = piece.Agent, piece.Reason, true, true, new(work.Only(piece.among(changed)))
		l.recordEnd(piece, a.Name, lease.Details{Cause: lease.Superseded}, now)
		l.Leases.Add(r)
		l.recordLease(lease.EventClaim, r.Agent, r, lease.Details{}, now)
		held = append(held, l.view(r, now))
	}
	return released, held
}

// among returns those of some files that r's patterns match. Each hold stores only its
// own part of the work, or a thousand holds would store a thousand copies of all of it.
func (r *Record) among(files *pattern.Set) (paths []string) {
	for file, held := range r.pairs(files) {
		if path, _ := file.Path(); held.Match(path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// withoutInherited leaves out the changes that a's branch only inherited. If bob
// builds on alice's branch, and alice has a hold on a.go, then a.go differs from
// trunk in bob's worktree too. It is not his work unless he has changed it further.
func (l *Ledger) withoutInherited(a Actor, work Work) Work {
	holds := l.Holds(Literals(work.Paths))
	return work.Only(slices.DeleteFunc(slices.Clone(work.Paths), func(path string) bool {
		return slices.ContainsFunc(holds, func(r *Record) bool {
			theirs, ok := r.Hold.Traces[path]
			ours := work.Traces[path]
			return ok && r.Agent != a.Name && theirs.Mode == ours.Mode && theirs.Blob == ours.Blob &&
				overlaps(r, pattern.NewSet(pattern.Literal(path)))
		})
	}))
}

func (l *Ledger) claimedByOthers(a Actor, p pattern.Pattern) bool {
	return slices.ContainsFunc(l.Overlapping(pattern.NewSet(p)), a.excludedBy)
}

// Holds returns the leases that wait for work to land and overlap patterns, or
// all of them if patterns is nil.
func (l *Ledger) Holds(patterns []pattern.Pattern) []*Record {
	isHold := func(r *Record) bool { return r.Hold != nil }
	if patterns != nil {
		return l.overlapping(pattern.NewSet(patterns...), isHold)
	}
	// A quote within a string is escaped, so this finds every hold without decoding the rest.
	l.Leases.decodeIf(func(text string) bool { return strings.Contains(text, `"hold":`) })
	return slices.DeleteFunc(l.Leases.decoded(), func(r *Record) bool { return !isHold(r) })
}

// Land ends a hold whose work is on trunk.
func (l *Ledger) Land(r *Record, now time.Time) {
	l.end([]*Record{r}, r.Agent, lease.Details{Cause: lease.Merged}, now)
}

// Literals returns the patterns that match just those paths.
func Literals(paths []string) []pattern.Pattern {
	patterns := make([]pattern.Pattern, len(paths))
	for i, path := range paths {
		patterns[i] = pattern.Literal(path)
	}
	return patterns
}
