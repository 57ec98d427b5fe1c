package tui

import (
	"io"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"github.com/git-dibs/git-dibs/lease/board"
)

// A theme uses only the terminal's own sixteen colours, which suit its
// background whether that is light or dark.
type theme struct {
	plain, soft, strong, accent, good, warn, bad, selected *lipgloss.Style

	palette []*lipgloss.Style
	agents  map[string]*lipgloss.Style
}

func newTheme(colours bool) *theme {
	r := lipgloss.NewRenderer(io.Discard)
	r.SetColorProfile(termenv.ANSI)
	colour := func(c lipgloss.Color) lipgloss.Style {
		if !colours {
			return r.NewStyle()
		}
		return r.NewStyle().Foreground(c)
	}
	t := &theme{
		plain: new(r.NewStyle()), soft: new(r.NewStyle().Faint(true)), strong: new(r.NewStyle().Bold(true)),
		accent: new(colour("4").Bold(true)), good: new(colour("2")), warn: new(colour("3").Bold(true)), bad: new(colour("1").Bold(true)),
		selected: new(r.NewStyle().Reverse(true)),
		agents:   map[string]*lipgloss.Style{},
	}
	// Red and yellow are kept for trouble.
	for _, c := range []lipgloss.Color{"4", "5", "6", "2", "12", "13"} {
		t.palette = append(t.palette, new(colour(c)))
	}
	return t
}

// deal gives a colour to each agent that has none.
func (t *theme) deal(agents []board.Activity) {
	for _, a := range agents {
		if t.agents[a.Name] == nil {
			t.agents[a.Name] = t.palette[len(t.agents)%len(t.palette)]
		}
	}
}

func (t *theme) who(agent string) cell {
	if style := t.agents[agent]; style != nil {
		return cell{agent, style}
	}
	return cell{agent, t.plain}
}

// word sets a state or a kind of event in the colour of its urgency.
func (t *theme) word(text string) cell {
	switch text {
	case "denied", "deny", "violation":
		return cell{text, t.bad}
	case "waiting", "wait":
		return cell{text, t.warn}
	case "working", "claim":
		return cell{text, t.good}
	}
	return cell{text, t.soft}
}
