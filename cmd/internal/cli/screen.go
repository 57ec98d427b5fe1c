package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/git-dibs/git-dibs/lease/prose"
)

// size returns the columns and lines of the terminal, or else of the classic one.
func (a *app) size() (width, height int) {
	if f, ok := a.Stdout.(*os.File); ok {
		if width, height, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
			return width, height
		}
	}
	return 80, 24
}

// sayWrapped is sayLines for lines that must fit the terminal. It breaks them only at
// spaces, so that a name with a hyphen stays whole.
func (a *app) sayWrapped(lines []string) {
	width, _ := a.size()
	for _, line := range lines {
		label, text, _ := strings.Cut(line, ": ")
		words, indent := strings.Fields(text), len(label)+len(": ")
		for i, column := 0, indent; i < len(words); i++ {
			if column += ansi.StringWidth(words[i]) + 1; column-1 > width && i > 0 {
				words[i-1] += "\n" + strings.Repeat(" ", indent-1)
				column = indent + ansi.StringWidth(words[i]) + 1
			}
		}
		a.say(a.Stdout, label, strings.Join(words, " "))
	}
}

// narrowest is the width below which no column is cut.
const narrowest = 8

// narrowTable returns the lines of a table that fits the terminal, by cutting its widest columns.
// One column is free text. The others lose their middles, since names often differ only at the end.
func (a *app) narrowTable(rows [][]string, text int) (lines []string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			row[i] = prose.Line(cell)
			widths[i] = max(widths[i], ansi.StringWidth(row[i]))
		}
	}
	room, _ := a.size()
	over := 2*(len(widths)-1) - room
	for _, width := range widths {
		over += width
	}
	for ; over > 0 && slices.Max(widths) > narrowest; over-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			if width := ansi.StringWidth(cell); width > widths[i] && i != text {
				end := ansi.TruncateLeft(cell, width-widths[i]/3, "")
				cell = ansi.Truncate(cell, widths[i]-ansi.StringWidth(end), "…") + end
			}
			cell = ansi.Truncate(cell, widths[i], "…")
			line.WriteString(cell + strings.Repeat(" ", widths[i]+2-ansi.StringWidth(cell)))
		}
		lines = append(lines, strings.TrimRight(line.String(), " ")+"\n")
	}
	return lines
}

// watched reports whether a person sees the output as it comes, on a terminal that can take it back.
func (a *app) watched() bool {
	return !a.json && isTerminal(a.Stdout) && a.getenv("TERM") != "dumb"
}

// draft shows some lines in place of the last draft, until the real output is ready. It
// leaves out what would scroll or wrap, and so could not be taken back.
func (a *app) draft(lines ...string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	width, height := a.size()
	text := []string{a.eraseDraft()}
	for _, line := range lines[:min(len(lines), max(0, height-1))] {
		text = append(text, ansi.Truncate(strings.TrimSuffix(line, "\n"), width, "")+"\n")
		a.drafted++
	}
	a.printf("%s", strings.Join(text, ""))
}

// eraseDraft returns the text that takes the draft off the screen.
func (a *app) eraseDraft() (text string) {
	if a.drafted > 0 {
		text = "\r" + ansi.CursorUp(a.drafted) + ansi.EraseScreenBelow
	}
	a.drafted = 0
	return text
}
