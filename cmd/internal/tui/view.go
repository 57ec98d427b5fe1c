package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/prose"
)

const (
	// twoColumnWidth is the width from which the panes stand side by side.
	twoColumnWidth = 150
	// allPanesHeight is the height that all six panes need. Below it, only one is shown.
	allPanesHeight = 14
)

func (m *model) View() tea.View {
	v := tea.View{AltScreen: true}
	if m.snapshot.At.IsZero() || m.width < 1 || m.height < 1 {
		return v
	}
	top := []string{m.header()}
	for _, problem := range m.snapshot.Problems[:min(2, len(m.snapshot.Problems))] {
		top = append(top, m.theme.bad.Styled(" ! "+prose.Line(problem)))
	}
	bottom, cursor := m.footer()
	height := max(1, m.height-len(top)-len(bottom))
	lines := slices.Concat(top, block(m.body(height), m.width, height), bottom)
	v.Content = strings.Join(block(lines[max(0, len(lines)-m.height):], m.width, m.height), "\n")
	if cursor > 0 {
		v.Cursor = tea.NewCursor(min(cursor, m.width-1), m.height-1)
	}
	return v
}

// block cuts and pads lines to an exact size.
func block(lines []string, width, height int) []string {
	exact := make([]string, height)
	copy(exact, lines)
	for i, line := range exact {
		exact[i] = fit(line, width, false)
	}
	return exact
}

func (m *model) header() string {
	s, t := m.snapshot, m.theme
	count := func(counts func(lease.Work) bool) int {
		return len(slices.DeleteFunc(slices.Clone(s.Fleet.Work), func(w lease.Work) bool { return !counts(w) }))
	}
	totals := []string{prose.Count(count(func(w lease.Work) bool { return w.State != "" }), "agent"), prose.Count(len(s.Leases), "claim")}
	if stuck := count(func(w lease.Work) bool { return w.Obstacle != "" }); stuck > 0 {
		totals = append(totals, t.warn.Styled(fmt.Sprint(stuck, " stuck")))
	}
	if len(s.Conflicts) > 0 {
		totals = append(totals, t.bad.Styled(prose.Count(len(s.Conflicts), "conflict")))
	}
	if len(s.Fleet.Failures) > 0 {
		totals = append(totals, t.bad.Styled(fmt.Sprint(len(s.Fleet.Failures), " failed")))
	}
	if ready := count(func(w lease.Work) bool { return w.Stage == lease.StageReady }); ready > 0 {
		totals = append(totals, t.good.Styled(fmt.Sprint(ready, " ready")))
	}
	right := strings.Join(totals, t.soft.Styled(" · ")) + " "
	left := t.badge.Styled(" dibs ") + " " + t.strong.Styled(prose.Line(s.Repository))
	return fit(left, max(7, m.width-ansi.StringWidth(right)-1), false) + " " + right
}

func (m *model) body(height int) []string {
	s := m.snapshot
	switch {
	case m.mode == reading:
		return m.textPage.draw(m.theme, m.width, height)
	case len(s.Fleet.Work)+len(s.Leases)+len(s.Conflicts)+len(s.Events) == 0:
		return new(welcome()).draw(m.theme, m.width, height)
	case m.zoomed || m.height < allPanesHeight:
		return m.stack(m.width, height, m.focus)
	case m.width < twoColumnWidth:
		return m.stack(m.width, height, agentsPane, claimsPane, waitingPane, conflictsPane, notesPane, eventsPane)
	}
	half := m.width / 2
	lines := block(m.stack(half-1, height, agentsPane, claimsPane), half+1, height)
	for i, line := range m.stack(m.width-half-1, height, waitingPane, conflictsPane, notesPane, eventsPane) {
		lines[min(i, height-1)] += line
	}
	return lines
}

// stack draws panes one under another. No pane gets more lines than it has rows,
// and when lines are short, the agents, the claims and the focused pane get the most.
func (m *model) stack(width, height int, panes ...int) (lines []string) {
	wants, weights := make([]int, len(panes)), map[int]int{}
	for i, id := range panes {
		wants[i] = len(m.panes[id].rows)
		switch {
		case height < 18: // there is room for only about one row each
		case id == agentsPane || id == claimsPane || id == m.focus:
			weights[i] = 3
		case id == eventsPane:
			weights[i] = 2
		}
	}
	for i, rows := range divide(height-len(panes), wants, weights) {
		id := panes[i]
		body := m.panes[id].draw(m.theme, width, rows, id == m.focus)
		lines = append(append(lines, m.title(id, width)), body...)
	}
	return lines
}

func (m *model) title(id, width int) string {
	p, t := &m.panes[id], m.theme
	title := t.soft.Styled(fmt.Sprint(id+1, " ")) + t.strong.Styled(p.title)
	if id == m.focus {
		title = t.accent.Styled(fmt.Sprintf("[%d %s]", id+1, p.title))
	}
	switch {
	case id == conflictsPane && !m.snapshot.Forecast:
		title += t.soft.Styled(" no forecast yet")
	case id == conflictsPane && len(m.snapshot.Caveats) > 0:
		title += t.warn.Styled(" " + strings.Join(m.snapshot.Caveats, "; "))
	case p.total == 0:
		title += t.soft.Styled(" none")
	case len(p.rows) < p.total:
		title += t.soft.Styled(fmt.Sprintf(" %d of %d match", len(p.rows), p.total))
	}
	return t.rule(title, position(p.top, p.shown, len(p.rows)), width)
}

// position says which rows are on the screen, unless all are.
func position(top, shown, total int) string {
	switch shown {
	case total:
		return ""
	case 0:
		return fmt.Sprintf(" %d hidden ", total)
	}
	return fmt.Sprintf(" %d-%d of %d ", top+1, top+shown, total)
}

func (t *theme) rule(title, end string, width int) string {
	dashes := strings.Repeat("─", max(0, width-ansi.StringWidth(title+end)-4))
	return t.soft.Styled("─ ") + title + t.soft.Styled(" "+dashes+end+"─")
}

// footer returns the bottom lines, and the cursor's column while the user types.
func (m *model) footer() (lines []string, cursor int) {
	t := m.theme
	switch {
	case m.mode == filtering:
		line, cursor := m.prompt("filter:", m.filter)
		return []string{line}, cursor
	case m.mode == writing:
		line, cursor := m.prompt(fmt.Sprintf("%.20s to %.20s:", m.snapshot.You, cmp.Or(m.to, "everyone")), m.message)
		return []string{t.keys("enter", "send", "tab", "to whom", "esc", "cancel"), line}, cursor
	case m.mode == confirming:
		question := fmt.Sprintf(" Force %s to give up %s", prose.Line(m.toRelease.Agent), prose.List(m.toRelease.Patterns))
		return []string{t.bad.Styled(ansi.Truncate(question, m.width-2, "…") + "?"), t.keys("y", "release it", "any other key", "keep it")}, 0
	case m.mode == reading:
		return []string{t.keys("↑↓", "scroll", "esc", "back")}, 0
	case m.outcome.failed:
		for line := range strings.SplitSeq(ansi.Wrap(fmt.Sprintf(" %.300s", prose.Line(m.outcome.text)), m.width, ""), "\n") {
			lines = append(lines, t.bad.Styled(line))
		}
		return lines, 0
	case m.outcome.text != "":
		return []string{t.good.Styled(" " + prose.Line(m.outcome.text))}, 0
	case m.filter.String() != "":
		return []string{t.keys("esc", "clear", "n", "note", "x", "release", "q", "quit") + t.warn.Styled("  filter: "+m.filter.String())}, 0
	}
	return []string{t.keys("tab", "pane", "enter", "details", "z", "zoom", "/", "filter", "n", "note", "x", "release", "?", "help", "q", "quit")}, 0
}

// prompt draws a field, scrolled so that its cursor is in view.
func (m *model) prompt(label string, f field) (line string, cursor int) {
	line = " " + m.theme.accent.Styled(prose.Line(label)) + " "
	before := string(f.before)
	if over := ansi.StringWidth(line+before) - (m.width - 3); over > 0 {
		before = ansi.TruncateLeft(before, over+1, "…")
	}
	return line + before + string(f.after), ansi.StringWidth(line + before)
}

// keys lists pairs of a key and what it does.
func (t *theme) keys(pairs ...string) string {
	var hints []string
	for pair := range slices.Chunk(pairs, 2) {
		hints = append(hints, t.strong.Styled(pair[0])+" "+t.soft.Styled(pair[1]))
	}
	return " " + strings.Join(hints, gap)
}
