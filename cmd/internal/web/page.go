package web

import (
	"cmp"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// maxEntries is how many notes, and how many events, the page is sent.
const maxEntries = 200

// A page is a snapshot in the words that the page shows. Its times are
// milliseconds since 1970, and none of them is the present, so that it seldom
// changes unless the board does.
type page struct {
	Repository string   `json:"repository"`
	Problems   []string `json:"problems"`
	OutOfDate  bool     `json:"outOfDate"`

	Attention []string   `json:"attention"` // each starts with a label and a colon
	Agents    []agent    `json:"agents"`
	Claims    []claim    `json:"claims"`
	Waiting   []claim    `json:"waiting"`
	Conflicts []conflict `json:"conflicts"`
	Forecast  bool       `json:"forecast"`
	Caveats   []string   `json:"caveats"`
	Notes     []entry    `json:"notes"`  // newest first
	Events    []entry    `json:"events"` // newest first

	Folders   []folder        `json:"folders"`
	Lanes     []*lane         `json:"lanes"`
	Contested []contestedPath `json:"contested"`
}

type agent struct {
	Name   string           `json:"name"`
	State  lease.AgentState `json:"state"`
	Doing  string           `json:"doing"`
	Branch string           `json:"branch"`
	Client string           `json:"client"`
	Claims int              `json:"claims"`
	Seen   int64            `json:"seen,omitempty"`

	Stage   lease.Stage `json:"stage"`
	Work    string      `json:"work"` // the stage, in words
	Figures string      `json:"figures"`
}

type claim struct {
	ID       string   `json:"id"`
	Agent    string   `json:"agent"`
	Patterns []string `json:"patterns"`
	Reason   string   `json:"reason"`
	Remarks  []string `json:"remarks,omitempty"`
	Behind   []string `json:"behind,omitempty"`
	From     int64    `json:"from"`
	Until    int64    `json:"until"`
	Hold     bool     `json:"hold,omitempty"` // it ends at a merge, and Until is only its limit
}

type conflict struct {
	Path    string   `json:"path"`
	Between []string `json:"between"`
	Kind    string   `json:"kind"`
}

// An entry is a note or an event.
type entry struct {
	At       int64    `json:"at"`
	Agent    string   `json:"agent"`
	Kind     string   `json:"kind,omitempty"`
	To       string   `json:"to,omitempty"`
	Text     string   `json:"text"`
	Patterns []string `json:"patterns,omitempty"` // for the filter
}

func newPage(s board.Snapshot, t *tree) page {
	return page{
		Repository: prose.Line(s.Repository),
		Problems:   each(s.Problems, prose.Line),
		OutOfDate:  s.OutOfDate,
		Attention:  append([]string{}, prose.Attention(s.Fleet)...),
		Agents:     each(s.Fleet.Work, newAgent),
		Claims:     each(s.Leases, newClaim),
		Waiting: each(s.Waiting, func(w board.Waiter) claim {
			c := newClaim(w.Lease)
			c.Behind = each(w.Behind, prose.Line)
			return c
		}),
		Conflicts: each(s.Conflicts, func(c lease.MergeConflict) conflict {
			return conflict{prose.Line(c.Path), each(c.Between[:], prose.Line), c.Kind}
		}),
		Forecast: s.Forecast,
		Caveats:  each(s.Caveats, prose.Line),
		Notes: latest(s.Notes, func(n lease.Note) entry {
			return entry{At: n.CreatedAt.UnixMilli(), Agent: prose.Line(n.From), To: prose.Line(n.To), Text: prose.Block(n.Message)}
		}),
		Events:    latest(s.Events, eventEntry),
		Folders:   t.folders(s.Files, s.Leases),
		Lanes:     lanes(s),
		Contested: contested(s),
	}
}

func newAgent(w lease.Work) agent {
	a := agent{
		Name: prose.Line(w.Agent), State: w.State, Doing: cmp.Or(w.Obstacle, prose.Line(w.Task)), Branch: prose.Line(w.Branch),
		Client: prose.Line(w.Client), Claims: w.Leases, Stage: w.Stage, Work: prose.Stage(w),
	}
	if !w.LastSeen.IsZero() {
		a.Seen = w.LastSeen.UnixMilli()
	}
	if files, commits := prose.Figures(w); files != "" && w.Stage != lease.StageEmpty {
		a.Figures = prose.Count(w.Files, "file") + ", " + commits
	}
	return a
}

func newClaim(l lease.Lease) claim {
	return claim{
		ID: prose.Line(l.ID), Agent: prose.Line(l.Agent), Patterns: each(l.Patterns, prose.Line), Reason: prose.Line(l.Reason),
		Remarks: prose.Remarks(l), From: l.CreatedAt.UnixMilli(), Until: l.ExpiresAt.UnixMilli(), Hold: l.WhenMerged,
	}
}

func eventEntry(e lease.Event) entry {
	patterns := e.Details.Patterns
	if l := e.Details.Lease; l != nil {
		patterns = l.Patterns
	}
	return entry{
		At: e.At.UnixMilli(), Agent: prose.Line(e.Agent), Kind: prose.Line(string(e.Kind)),
		Text: prose.Person.Event(e), Patterns: each(patterns, prose.Line),
	}
}

// each converts every item. Its result is never nil, which JSON would make null.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func latest[T any](items []T, convert func(T) entry) []entry {
	entries := each(items[max(0, len(items)-maxEntries):], convert)
	slices.Reverse(entries)
	return entries
}
