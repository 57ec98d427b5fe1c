package tui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// A pane is a list of rows in columns, one of them selected.
type pane struct {
	title   string
	columns []column
	rows    []row
	total   int // before the filter

	cursor int
	// chosen is the key of the row that the user moved to. The cursor stays with
	// that row while others come and go; until then it stays at the top.
	chosen     string
	top, shown int // the rows on the screen
}

type row struct {
	key      string
	cells    []cell
	patterns []string // what it holds, wants or is about
	facts    func() []fact
	agent    string       // to whom a note would go
	lease    *lease.Lease // what a release would end
}

// A cell's text is as its author wrote it, and is made safe when it is drawn.
type cell struct {
	text  string
	style ansi.Style
}

// A column says how wide its cells are drawn.
type column int

const (
	fixed   column = iota // as wide as the widest cell
	figure                // like fixed, but aligned to the right
	name                  // like fixed, but at most a fifth of the pane
	stretch               // a part of what the others leave
)

func (p *pane) fill(rows []row, f filter) {
	p.total = len(rows)
	p.rows = slices.DeleteFunc(rows, func(r row) bool { return !f.passes(r) })
	if i := slices.IndexFunc(p.rows, func(r row) bool { return r.key == p.chosen }); i >= 0 {
		p.top, p.cursor = p.top+i-p.cursor, i
	}
	p.cursor = max(0, min(p.cursor, len(p.rows)-1))
}

func (p *pane) move(by int) {
	if len(p.rows) == 0 {
		return
	}
	wanted := p.cursor + by
	p.cursor = max(0, min(wanted, len(p.rows)-1))
	if p.chosen = p.rows[p.cursor].key; wanted < 0 {
		p.chosen = "" // moving up from the first row makes the cursor stay at the top again
	}
}

func (p *pane) selected() (row, bool) {
	if len(p.rows) == 0 {
		return row{}, false
	}
	return p.rows[p.cursor], true
}

// draw returns up to height lines, scrolled so that the cursor is among them.
func (p *pane) draw(t *theme, width, height int, focused bool) (lines []string) {
	p.shown = min(height, len(p.rows))
	p.top = max(0, p.cursor-p.shown+1, min(p.top, p.cursor, len(p.rows)-p.shown))
	if p.shown == 0 {
		return nil
	}
	visible := p.rows[p.top : p.top+p.shown]
	widths := p.widths(visible, width-2)
	for i, r := range visible {
		selected := focused && p.top+i == p.cursor
		var cells []string
		for c, cell := range r.cells {
			text := fit(prose.Line(cell.text), widths[c], p.columns[c] == figure)
			if !selected {
				text = cell.style.Styled(text)
			}
			cells = append(cells, text)
		}
		if line := strings.Join(cells, gap); selected {
			lines = append(lines, t.selected.Styled(">"+line+" "))
		} else {
			lines = append(lines, " "+line)
		}
	}
	return lines
}

// gap stands between columns.
const gap = "  "

// widths divides the width of a line among the columns.
func (p *pane) widths(rows []row, room int) []int {
	widths := make([]int, len(p.columns))
	spare := room - len(gap)*(len(widths)-1)
	var wants []int
	for c, kind := range p.columns {
		for _, r := range rows {
			widths[c] = max(widths[c], ansi.StringWidth(prose.Line(r.cells[c].text)))
		}
		switch kind {
		case stretch:
			wants = append(wants, widths[c])
			continue
		case name:
			widths[c] = min(widths[c], room/5)
		}
		spare -= widths[c]
	}
	parts := divide(spare, wants, nil)
	for c, kind := range p.columns {
		if kind == stretch {
			if widths[c] = parts[0]; len(parts) == 1 {
				widths[c] = max(0, spare) // the last takes up the slack
			}
			spare, parts = spare-widths[c], parts[1:]
		}
	}
	return widths
}

// divide splits room into a part for each of wants, and no part is larger than
// was wanted. It goes round them in turn, adding weights[i] to part i, or else one.
func divide(room int, wants []int, weights map[int]int) []int {
	parts := make([]int, len(wants))
	for room > 0 && !slices.Equal(parts, wants) {
		for i, want := range wants {
			n := min(room, want-parts[i], max(1, weights[i]))
			parts[i], room = parts[i]+n, room-n
		}
	}
	return parts
}

// fit cuts or pads text to a number of the terminal's cells.
func fit(text string, width int, right bool) string {
	text = ansi.Truncate(text, width, "…")
	padding := strings.Repeat(" ", max(0, width-ansi.StringWidth(text)))
	if right {
		return padding + text
	}
	return text + padding
}
