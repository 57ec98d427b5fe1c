package tui

import (
	"github.com/charmbracelet/x/ansi"

	"github.com/git-dibs/git-dibs/lease/board"
)

// A theme uses only the terminal's own sixteen colours, which suit its
// background whether that is light or dark.
type theme struct {
	plain, soft, strong, accent, badge, good, warn, bad, selected ansi.Style

	palette []ansi.Style
	agents  map[string]ansi.Style
}

func newTheme(colours bool) *theme {
	colour := func(c ansi.BasicColor) ansi.Style {
		if !colours {
			return nil
		}
		return ansi.Style{}.ForegroundColor(c)
	}
	return &theme{
		soft: ansi.Style{}.Faint(), strong: ansi.Style{}.Bold(), selected: ansi.Style{}.Reverse(true),
		accent: colour(ansi.Blue).Bold(), badge: colour(ansi.Blue).Bold().Reverse(true),
		good: colour(ansi.Green), warn: colour(ansi.Yellow).Bold(), bad: colour(ansi.Red).Bold(),
		// Red and yellow are kept for trouble.
		palette: []ansi.Style{
			colour(ansi.Blue), colour(ansi.Magenta), colour(ansi.Cyan),
			colour(ansi.Green), colour(ansi.BrightBlue), colour(ansi.BrightMagenta),
		},
		agents: map[string]ansi.Style{},
	}
}

// assignColours gives the next colour of the palette to each new agent.
func (t *theme) assignColours(agents []board.Activity) {
	for _, a := range agents {
		if _, known := t.agents[a.Name]; !known {
			t.agents[a.Name] = t.palette[len(t.agents)%len(t.palette)]
		}
	}
}

func (t *theme) agentCell(agent string) cell { return cell{agent, t.agents[agent]} }

// stateCell colours an agent's state, or a kind of event, by how urgent it is.
func (t *theme) stateCell(text string) cell {
	switch text {
	case "denied", "deny", "violation", "conflict", "failed":
		return cell{text, t.bad}
	case "waiting", "wait", "gone":
		return cell{text, t.warn}
	case "working", "claim", "ready", "landed":
		return cell{text, t.good}
	}
	return cell{text, t.soft}
}
