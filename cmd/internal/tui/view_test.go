package tui

import (
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/git-dibs/git-dibs/lease/board"
)

// everyMode has the keys that lead to each thing that the view can show.
func everyMode() [][]string {
	return [][]string{{}, {"z"}, {"enter"}, {"5", "enter"}, {"?"}, {"/", "a"}, {"n", "hi"}, {"x"}, {"x", "y"}}
}

func TestViewFillsTheScreenExactly(t *testing.T) {
	t.Parallel()
	for _, width := range []int{1, 7, 80, twoColumnWidth, 201} {
		for _, height := range []int{1, 2, allPanesHeight - 1, allPanesHeight, 50} {
			for _, keys := range everyMode() {
				s := newScreen(t, fleet(strings.Repeat("日本語 ", 40)), width, height)
				s.keys(keys...)
				lines := strings.Split(s.View().Content, "\n")
				for _, line := range lines {
					if len(lines) != height || ansi.StringWidth(line) != width {
						t.Fatalf("%dx%d after %q: %d lines, one of them %q", width, height, keys, len(lines), line)
					}
				}
			}
		}
	}
}

func TestLayoutFollowsTheSize(t *testing.T) {
	t.Parallel()
	newScreen(t, fleet(""), twoColumnWidth, 24).shows(`Agents.*Waiting`)
	newScreen(t, fleet(""), twoColumnWidth-1, 24).shows(`!Agents.*Waiting`, `Agents`, `Events`)
	newScreen(t, fleet(""), 80, allPanesHeight-1).shows(`Claims`, `!Agents`)
	newScreen(t, board.Snapshot{At: time.Now()}, 80, 24).shows(`No one has called dibs yet`)
}

func TestEachAgentHasItsWork(t *testing.T) {
	t.Parallel()
	newScreen(t, fleet(""), 80, 24).shows(
		`1 stuck`, `1 failed · 1 ready`, `Agents.*\n bob +denied.*failed verify.*\n alice +working +ready to land +2f ↑1 ↓0`,
		`dibs.verify +bob fails when merged`,
	)
}

func TestAgentsTextCannotControlTheTerminal(t *testing.T) {
	t.Parallel()
	const text = "\x1b[2J\a\r\u202e"
	ourStyles := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for _, keys := range everyMode() {
		snapshot := fleet(text)
		snapshot.Problems = []string{text}
		snapshot.Leases[0].Agent += text
		s := newScreen(t, snapshot, 120, 30)
		s.keys(keys...)
		s.send(tea.PasteMsg{Content: text})
		if drawn := ourStyles.ReplaceAllString(s.View().Content, ""); strings.ContainsAny(drawn, "\x1b\a\r\u202e") {
			t.Errorf("after %q, the screen is %q", keys, drawn)
		}
		s.shows(`\\x1b\[2J`)
	}
}

func TestWithoutColours(t *testing.T) {
	t.Parallel()
	colour := regexp.MustCompile("\x1b\\[([0-9]+;)*[39][0-7][;m]")
	for _, colours := range []bool{true, false} {
		s := newScreen(t, fleet(""), 80, 24)
		s.theme = newTheme(colours)
		s.fill()
		if got := colour.MatchString(s.View().Content); got != colours {
			t.Errorf("with colours %v, the screen is %q", colours, s.View().Content)
		}
	}
}

func TestTextPageScrolls(t *testing.T) {
	t.Parallel()
	s := newScreen(t, fleet(""), 80, 7)
	s.keys("?")
	s.shows(`1-4 of 10`, `!quit`)
	s.keys("G")
	s.shows(`7-10 of 10`, `quit`)
	s.keys("k")
	s.shows(`6-9 of 10`)
}

func TestPromptKeepsItsCursorInView(t *testing.T) {
	t.Parallel()
	s := newScreen(t, fleet(""), 30, 24)
	s.keys("/", strings.Repeat("a", 50)+"end")
	s.shows(`filter: …a+end +\z`)
	if c := s.View().Cursor; c == nil || c.X != 27 || c.Y != 23 {
		t.Errorf("the cursor is %+v", c)
	}
}
