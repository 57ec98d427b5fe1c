package worklease

import (
	"slices"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A Report says how well changes kept to claims. Its lists follow the order of the merges, then of
// their files, then of the claims.
type Report struct {
	Score      float64     `json:"score"` // Respected over Total, and 1 when nothing changed
	Total      int         `json:"total"`
	Respected  int         `json:"respected"`
	Violations []Violation `json:"violations"`
	Warnings   []Change    `json:"warnings"` // changes that no claim covered
}

// A Change is one file that an agent changed.
type Change struct {
	Agent  string `json:"agent"`
	File   string `json:"file"`
	Commit string `json:"commit,omitempty"` // known only from a journal
}

// A Violation is a change to a file that another agent's claim covered at the time.
type Violation struct {
	Change
	ConflictingClaim Claim `json:"conflicting_claim"`
}

func newReport() Report { return Report{Score: 1, Violations: []Violation{}, Warnings: []Change{}} }

// add grades a change by the others' claims that it went into, and by whether its agent had one.
func (r *Report) add(c Change, violated []Claim, claimed bool) {
	for _, claim := range violated {
		r.Violations = append(r.Violations, Violation{c, claim})
	}
	switch {
	case len(violated) > 0:
	case claimed:
		r.Respected++
	default:
		r.Warnings = append(r.Warnings, c)
	}
	r.Total++
	r.Score = float64(r.Respected) / float64(r.Total)
}

// Score grades each file of each merge. It is a violation of every other agent's live claim that
// covers it; failing that, respected if the agent's own does; failing that, a warning.
// A glob that [ParseGlob] refuses covers nothing.
func Score(claims []Claim, merges []Merge, now time.Time) Report {
	var changes []*timedChange
	for _, m := range merges {
		if m.At.IsZero() {
			m.At = now
		}
		for _, file := range m.Files {
			changes = append(changes, &timedChange{Change: Change{Agent: m.Agent, File: file}, at: m.At})
		}
	}
	findCovering(claims, changes)
	report := newReport()
	for _, c := range changes {
		var violated []Claim
		for _, i := range c.covering {
			if claims[i].Agent != c.Agent {
				violated = append(violated, claims[i])
			}
		}
		report.add(c.Change, violated, len(c.covering) > 0)
	}
	return report
}

type timedChange struct {
	Change
	at       time.Time
	covering []int // the indexes of the claims on it then
}

func findCovering(claims []Claim, changes []*timedChange) {
	history := newHistory(claims)
	for _, c := range slices.SortedFunc(slices.Values(changes), func(a, b *timedChange) int { return a.at.Compare(b.at) }) {
		c.covering = history.covering(strings.TrimPrefix(c.File, "./"), c.at)
	}
}

// A history finds the claims on a file as time moves forwards. It narrows by path and then by time,
// since a long registry has both many patterns and many claims on each.
type history struct {
	claims    []Claim
	patterns  *pattern.Set
	timelines map[string]*timeline // by the pattern's text
}

// A timeline holds the indexes of the claims on one pattern.
type timeline struct {
	pending []int // not yet made, the earliest first
	live    []int
}

func newHistory(claims []Claim) *history {
	h := &history{claims: claims, timelines: map[string]*timeline{}}
	byGlob := map[string][]int{}
	for i, c := range claims {
		for _, glob := range c.Globs {
			byGlob[glob] = append(byGlob[glob], i)
		}
	}
	var patterns []pattern.Pattern
	for glob, indexes := range byGlob {
		p, err := ParseGlob(glob)
		if err != nil {
			continue
		}
		line := h.timelines[p.String()]
		if line == nil {
			line = &timeline{}
			h.timelines[p.String()], patterns = line, append(patterns, p)
		}
		line.pending = append(line.pending, indexes...)
	}
	for _, line := range h.timelines {
		slices.SortFunc(line.pending, func(i, j int) int { return claims[i].Created.Compare(claims[j].Created) })
	}
	h.patterns = pattern.NewSet(patterns...)
	return h
}

// covering returns the indexes of the claims on file at t, in order. From call to call, t must not go back.
func (h *history) covering(file string, t time.Time) (indexes []int) {
	for p := range h.patterns.Near(pattern.Literal(file).Bounds()) {
		line := h.timelines[p.String()]
		for len(line.pending) > 0 && !h.claims[line.pending[0]].Created.After(t) {
			line.live, line.pending = append(line.live, line.pending[0]), line.pending[1:]
		}
		line.live = slices.DeleteFunc(line.live, func(i int) bool { return !h.claims[i].Live(t) })
		if len(line.live) > 0 && p.Match(file) {
			indexes = append(indexes, line.live...)
		}
	}
	slices.Sort(indexes)
	return slices.Compact(indexes)
}
