package ledger

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A Target is one argument of a release, with the ways it can be read.
type Target struct {
	Arg      string
	ID       bool              // it may be the prefix of a lease's id
	Meant    pattern.Pattern   // what it means now
	Readings []pattern.Pattern // that, and what it may have meant when it was claimed
	Related  []pattern.Pattern // the same braces, stored whole or apart, which go with it
}

// A Selection is the parts of leases that a release names.
type Selection struct {
	parts  []*part
	Missed []Target // named nothing that is live
}

// A part is some of a lease's patterns, by their keys.
type part struct {
	record *Record
	keys   map[string]bool
}

// Select finds what targets name among a's leases, or with force among
// everyone's. With no target it selects all of a's, other than its runs'.
func (l *Ledger) Select(a Actor, targets []Target, force bool) (*Selection, error) {
	if len(targets) == 0 {
		return whole(slices.DeleteFunc(l.named(a), func(r *Record) bool { return l.sparedByRelease(a, r) })), nil
	}
	s := new(Selection)
	index := map[*Record]*part{}
	for _, t := range targets {
		parts, err := l.target(a, t, force)
		if err != nil {
			return nil, err
		}
		if len(parts) == 0 {
			s.Missed = append(s.Missed, t)
		}
		for _, p := range parts {
			if index[p.record] == nil {
				index[p.record] = p
				s.parts = append(s.parts, p)
			}
			maps.Copy(index[p.record].keys, p.keys)
		}
	}
	return s, nil
}

func whole(records []*Record) *Selection {
	s := new(Selection)
	for _, r := range records {
		s.parts = append(s.parts, &part{r, keys(r.Parsed())})
	}
	return s
}

func (l *Ledger) target(a Actor, t Target, force bool) ([]*part, error) {
	may := func(r *Record) bool { return force || r.Run() == "" && (a.shares(r) || !a.Chosen && a.made(r)) }
	var parts []*part
	var refusal error
	// Only what the target means now is a reason to refuse. One reading of "a.go" is
	// the folder "a.go/**", which overlaps a lease on "**/*.md" that has nothing to do with it.
	meant, readings := pattern.NewSet(t.Meant), slices.Concat(t.Readings, t.Related)
	for _, r := range l.Overlapping(pattern.NewSet(readings...)) {
		switch named := covered(r, readings); {
		case len(named) > 0 && may(r):
			parts = append(parts, &part{r, named})
		case !overlaps(r, meant):
		case !may(r):
			// If a has lost these paths to r, it means its old lease, which has ended already.
			if !l.hasLost(a, t.Readings) {
				refusal = r.heldError()
			}
		case refusal == nil:
			wider := r.Parsed()[slices.IndexFunc(r.Parsed(), func(p pattern.Pattern) bool { return Touches(meant, p) })]
			refusal = fmt.Errorf("%s is only part of %s, which lease %s holds: release that whole pattern", t.Arg, wider, r.ID)
		}
	}
	if own := slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return a.leavesAlone(p.record) }); len(own) > 0 && !force {
		return own, nil
	}
	if len(parts) > 0 {
		return parts, nil
	}
	if !t.ID {
		return nil, refusal
	}
	switch found := l.withPrefix(t.Arg); {
	case len(found) == 0:
		return nil, nil
	case len(found) > 1:
		return nil, fmt.Errorf("id %s is ambiguous: %d leases start with it", t.Arg, len(found))
	case !may(found[0]):
		return nil, found[0].heldError()
	default:
		return whole(found).parts, nil
	}
}

func (r *Record) heldError() error {
	e := &lease.HeldError{Holder: r.Lease}
	e.Holder.ByRun = r.Run() != ""
	return e
}

// covered returns the keys of r's patterns that lie within one of readings.
func covered(r *Record, readings []pattern.Pattern) map[string]bool {
	named := map[string]bool{}
	for outer, p := range r.pairs(pattern.NewSet(readings...)) {
		if covers(outer, p) {
			named[p.Key()] = true
		}
	}
	return named
}

func covers(outer, inner pattern.Pattern) bool {
	if IsResource(outer) || IsResource(inner) {
		_, ok := overlap(outer, inner)
		return ok
	}
	return pattern.Covers(outer, inner)
}

// withPrefix finds leases by the start of their id.
func (l *Ledger) withPrefix(prefix string) []*Record {
	return l.withID(func(id string) bool { return strings.HasPrefix(id, prefix) })
}

// withID finds the leases whose id passes test. A row's text opens with its id.
func (l *Ledger) withID(test func(id string) bool) []*Record {
	l.Leases.decodeIf(func(text string) bool {
		id, _, _ := strings.Cut(strings.TrimPrefix(text, `{"id":"`), `"`)
		return test(id)
	})
	return slices.DeleteFunc(l.Leases.decoded(), func(r *Record) bool { return !test(r.ID) })
}

// Patterns returns the selected patterns of agent's leases: those that reach
// beyond their checkout, and with local the others too.
func (s *Selection) Patterns(agent string, local bool) []pattern.Pattern {
	var patterns []pattern.Pattern
	for _, p := range s.parts {
		if p.record.Agent == agent && (local || p.record.BindsEverywhere()) {
			named, _ := p.split()
			patterns = append(patterns, named...)
		}
	}
	return patterns
}

// OnlyPools reports whether every target was found, and is a member of a pool.
func (s *Selection) OnlyPools() bool {
	return len(s.Missed) == 0 && !slices.ContainsFunc(s.parts, func(p *part) bool {
		named, _ := p.split()
		return len(Unpooled(named)) > 0
	})
}

func (p *part) split() (named, rest []pattern.Pattern) {
	for _, held := range p.record.Parsed() {
		if p.keys[held.Key()] {
			named = append(named, held)
		} else {
			rest = append(rest, held)
		}
	}
	return named, rest
}

// cut takes the selected patterns out of their leases, and returns them as
// records that are no longer in the ledger.
func (l *Ledger) cut(s *Selection) []*Record {
	var pieces, emptied []*Record
	for _, p := range s.parts {
		named, rest := p.split()
		piece := *p.record
		piece.SetPatterns(named)
		pieces = append(pieces, &piece)
		if p.record.SetPatterns(rest); len(rest) == 0 {
			emptied = append(emptied, p.record)
		}
	}
	l.Leases.Remove(emptied...)
	return pieces
}
