package tui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/git-dibs/git-dibs/lease/prose"
)

// A textPage fills the screen with text that a row has no room for.
type textPage struct {
	title string
	facts []fact
	top   int
}

type fact struct{ label, text string }

func help() textPage {
	return textPage{title: "Keys", facts: []fact{
		{"tab, 1-6", "go to another pane"},
		{"↑ ↓, j k", "select a row; also PgUp, PgDn, g and G"},
		{"enter", "show all of the selected row"},
		{"z", "give the pane the whole screen, or take it back"},
		{"/", "filter every pane by agent, path or reason"},
		{"esc", "clear the filter"},
		{"n", "send a note; tab chooses to whom"},
		{"x", "release the selected claim by force, after confirming"},
		{"q", "quit"},
	}}
}

func welcome() textPage {
	return textPage{title: "No one has called dibs yet", facts: []fact{
		{"", "Agents, their claims and the conflicts ahead appear here live.\n"},
		{"try it", `git dibs claim README.md -m "try it out"`},
		{"set up", "git dibs init --all"},
	}}
}

func (s *textPage) draw(t *theme, width, height int) []string {
	const labels = 12
	lines := []string{""}
	for _, f := range s.facts {
		if f.text == "" {
			continue
		}
		label := ""
		if f.label != "" {
			label = t.soft.Styled(fit(prose.Line(f.label), labels, false))
		}
		indent := ansi.StringWidth(label)
		text := strings.ReplaceAll(prose.Block(f.text), "\t", "    ")
		for line := range strings.SplitSeq(ansi.Wrap(text, max(1, width-indent-2), ""), "\n") {
			lines, label = append(lines, " "+label+line), strings.Repeat(" ", indent)
		}
	}
	height--
	s.top = max(0, min(s.top, len(lines)-height))
	shown := lines[s.top:min(len(lines), s.top+height)]
	return append([]string{t.rule(t.accent.Styled(s.title), position(s.top, len(shown), len(lines)), width)}, shown...)
}
