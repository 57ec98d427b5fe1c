package tui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// The panes, in the order of their keys.
const (
	agentsPane = iota
	claimsPane
	waitingPane
	conflictsPane
	notesPane
	eventsPane
	paneCount
)

// maxEvents is how many of the newest events the pane offers.
const maxEvents = 500

func newPanes() [paneCount]pane {
	return [paneCount]pane{
		agentsPane:    {title: "Agents", columns: []column{name, fixed, stretch, name, figure, figure}},
		claimsPane:    {title: "Claims", columns: []column{name, stretch, stretch, figure}},
		waitingPane:   {title: "Waiting", columns: []column{name, stretch, stretch, figure}},
		conflictsPane: {title: "Conflicts", columns: []column{stretch, stretch, figure}},
		notesPane:     {title: "Notes", columns: []column{name, name, stretch, figure}},
		eventsPane:    {title: "Events", columns: []column{name, fixed, stretch, figure}},
	}
}

func (t *theme) rows(s board.Snapshot) (rows [paneCount][]row) {
	add := func(pane int, r row) { rows[pane] = append(rows[pane], r) }
	patterns := map[string][]string{} // that each agent holds or waits for
	for _, l := range s.Leases {
		patterns[l.Agent] = append(patterns[l.Agent], l.Patterns...)
	}
	for _, w := range s.Waiting {
		patterns[w.Agent] = append(patterns[w.Agent], w.Patterns...)
	}
	for _, w := range s.Fleet.Work {
		add(agentsPane, t.workRow(w, patterns[w.Agent], s.At))
	}
	for i := range s.Leases {
		add(claimsPane, t.claimRow(&s.Leases[i], s.At))
	}
	for _, w := range s.Waiting {
		add(waitingPane, t.waiterRow(w, s.At))
	}
	for _, c := range s.Conflicts {
		add(conflictsPane, t.conflictRow(c))
	}
	for _, f := range s.Fleet.Failures {
		add(conflictsPane, t.failureRow(f))
	}
	for _, n := range slices.Backward(s.Notes) {
		add(notesPane, t.noteRow(n, s.At))
	}
	for _, e := range slices.Backward(s.Events[max(0, len(s.Events)-maxEvents):]) {
		add(eventsPane, t.eventRow(e, s.At))
	}
	return rows
}

func (t *theme) ago(at, now time.Time) cell { return cell{prose.Span(now.Sub(at)) + " ago", t.soft} }

func stamp(at time.Time) string { return at.Local().Format(time.DateTime) }

func (t *theme) workRow(w lease.Work, patterns []string, now time.Time) row {
	stage, figures := cell{prose.Stage(w), t.stateCell(string(w.Stage)).style}, ""
	files, commits := prose.Figures(w)
	if w.Stage == lease.StageEmpty {
		stage.text = ""
	} else if files != "" {
		figures = files + "f " + commits
	}
	last, seen := cell{"", t.soft}, ""
	if !w.LastSeen.IsZero() {
		last, seen = t.ago(w.LastSeen, now), stamp(w.LastSeen)
	}
	return row{
		key: w.Agent + "\x00" + w.Worktree, agent: w.Agent, patterns: patterns,
		cells: []cell{t.agentCell(w.Agent), t.stateCell(string(w.State)), {cmp.Or(w.Obstacle, w.Task), t.plain}, stage, {figures, t.soft}, last},
		facts: func() []fact {
			return []fact{
				{"agent", w.Agent},
				{"task", w.Task},
				{string(w.State), w.Obstacle},
				{"claims", strconv.Itoa(w.Leases)},
				{"work", prose.Stage(w)},
				{"with", strings.Join(w.With, ", ")},
				{"kept", w.Kept},
				{"files", files},
				{"commits", commits},
				{"rivals", strings.Join(w.Rivals, ", ")},
				{"branch", w.Branch},
				{"worktree", w.Worktree},
				{"client", w.Client},
				{"last seen", seen},
			}
		},
	}
}

func (t *theme) claimRow(l *lease.Lease, now time.Time) row {
	left := cell{prose.Span(l.ExpiresAt.Sub(now)) + " left", t.plain}
	if l.WhenMerged { // it ends at the merge, whenever that is
		left.text = "up to " + prose.Span(l.ExpiresAt.Sub(now))
	}
	if l.ExpiresAt.Sub(now) < time.Minute {
		left.style = t.warn
	}
	why := l.Reason
	if remarks := prose.Remarks(*l); remarks != nil {
		why = strings.TrimSpace("(" + strings.Join(remarks, ", ") + ") " + why)
	}
	return row{
		key: l.ID, agent: l.Agent, lease: l, patterns: l.Patterns,
		cells: []cell{t.agentCell(l.Agent), {prose.Patterns(l.Patterns), t.plain}, {why, t.soft}, left},
		facts: func() []fact { return leaseFacts(*l, fact{"expires", stamp(l.ExpiresAt)}) },
	}
}

func (t *theme) waiterRow(w board.Waiter, now time.Time) row {
	place := "next in line"
	if w.Behind != nil {
		place = "behind " + prose.List(w.Behind)
	}
	return row{
		key: w.ID, agent: w.Agent, patterns: w.Patterns,
		cells: []cell{t.agentCell(w.Agent), {prose.Patterns(w.Patterns), t.plain}, {place, t.warn}, {"for " + prose.Span(now.Sub(w.CreatedAt)), t.soft}},
		facts: func() []fact { return leaseFacts(w.Lease, fact{"behind", strings.Join(w.Behind, ", ")}) },
	}
}

func leaseFacts(l lease.Lease, extra fact) []fact {
	return []fact{
		{"agent", l.Agent},
		{"reason", l.Reason},
		{"kind", strings.Join(prose.Remarks(l), ", ")},
		{"since", stamp(l.CreatedAt)},
		extra,
		{"branch", l.Branch},
		{"worktree", l.Worktree},
		{"id", l.ID},
		{"paths", strings.Join(l.Patterns, "\n")},
	}
}

func (t *theme) conflictRow(c lease.MergeConflict) row {
	between := c.Between[0] + " and " + c.Between[1]
	return row{
		key:   c.Path + "\x00" + between,
		cells: []cell{{c.Path, t.bad}, {between, t.plain}, {c.Kind, t.soft}},
		facts: func() []fact { return []fact{{"path", c.Path}, {"between", between}, {"kind", c.Kind}} },
	}
}

func (t *theme) failureRow(f lease.Failure) row {
	_, what, _ := strings.Cut(prose.Person.Failure(f)[0], ": ")
	return row{
		key:   what,
		cells: []cell{{"dibs.verify", t.bad}, {what, t.plain}, {"failed", t.soft}},
		facts: func() []fact { return []fact{{"failed", what}, {"log", f.Log}, {"output", f.Output}} },
	}
}

func (t *theme) noteRow(n lease.Note, now time.Time) row {
	to := cmp.Or(n.To, "everyone")
	return row{
		key: n.ID, agent: n.From,
		cells: []cell{t.agentCell(n.From), {"to " + to, t.soft}, {n.Message, t.plain}, t.ago(n.CreatedAt, now)},
		facts: func() []fact {
			return []fact{{"from", n.From}, {"to", to}, {"sent", stamp(n.CreatedAt)}, {"note", n.Message}}
		},
	}
}

func (t *theme) eventRow(e lease.Event, now time.Time) row {
	what, patterns := prose.Person.Event(e), e.Details.Patterns
	if l := e.Details.Lease; l != nil {
		patterns = l.Patterns
	}
	return row{
		key: strconv.FormatInt(e.Seq, 10), agent: e.Agent, patterns: patterns,
		cells: []cell{t.agentCell(e.Agent), t.stateCell(string(e.Kind)), {what, t.plain}, t.ago(e.At, now)},
		facts: func() []fact {
			return []fact{{"agent", e.Agent}, {string(e.Kind), what}, {"reason", e.Details.Reason}, {"at", stamp(e.At)}}
		},
	}
}
