package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
)

// A mode says what the keys do.
type mode int

const (
	browsing mode = iota
	filtering
	writing    // a note
	confirming // a release
	reading    // the details of a row, or the help
)

type model struct {
	actions
	theme         *theme
	width, height int

	snapshot board.Snapshot
	panes    [paneCount]pane
	focus    int
	zoomed   bool

	mode      mode
	filter    field
	message   field
	to        string      // the note's recipient, or "" for everyone
	toRelease lease.Lease // what confirming would release
	textPage  textPage    // what is being read
	outcome   outcome
}

func newModel(a actions, t *theme) *model {
	return &model{actions: a, theme: t, panes: newPanes(), focus: claimsPane}
}

func (m *model) Init() tea.Cmd { return nil }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case board.Snapshot:
		m.snapshot = msg
		m.fill()
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case outcome:
		m.outcome = msg
	case tea.PasteMsg:
		m.edit("", msg.Content)
	case tea.KeyPressMsg:
		return m, m.press(msg)
	}
	return m, nil
}

// fill gives each pane the rows that pass the filter.
func (m *model) fill() {
	m.theme.assignColours(m.snapshot.Agents)
	f := newFilter(m.filter.String(), m.snapshot.Agents)
	for i, rows := range m.theme.rows(m.snapshot) {
		m.panes[i].fill(rows, f)
	}
}

func (m *model) press(k tea.KeyPressMsg) tea.Cmd {
	m.outcome = outcome{}
	key := k.String()
	switch {
	case key == "ctrl+c":
		return tea.Quit
	case key == "ctrl+z":
		return tea.Suspend
	case m.mode == browsing:
		return m.browse(key)
	case m.mode == reading:
		if by, ok := m.movement(key); ok {
			m.textPage.top += by
		} else {
			m.mode = browsing
		}
	case m.mode == confirming:
		if m.mode = browsing; key == "y" || key == "Y" {
			return m.release(m.toRelease)
		}
		m.outcome.text = "nothing was released"
	case key == "esc":
		if m.mode == filtering {
			m.setFilter(field{})
		}
		m.mode = browsing
	case key == "enter":
		sends := m.mode == writing && strings.TrimSpace(m.message.String()) != ""
		if m.mode = browsing; sends {
			return m.note(m.to, m.message.String())
		}
	case key == "tab" && m.mode == writing:
		m.to = m.nextRecipient()
	default:
		m.edit(key, k.Text)
	}
	return nil
}

func (m *model) browse(key string) tea.Cmd {
	p := &m.panes[m.focus]
	if by, ok := m.movement(key); ok {
		p.move(by)
		return nil
	}
	selected, found := p.selected()
	switch key {
	case "q":
		return tea.Quit
	case "tab", "right", "l":
		m.focus = (m.focus + 1) % paneCount
	case "shift+tab", "left", "h":
		m.focus = (m.focus + paneCount - 1) % paneCount
	case "1", "2", "3", "4", "5", "6":
		m.focus = int(key[0] - '1')
	case "z":
		m.zoomed = !m.zoomed
	case "esc":
		m.zoomed = false
		m.setFilter(field{})
	case "/":
		m.mode = filtering
	case "n":
		m.mode, m.message, m.to = writing, field{}, ""
		// Address the selected row's agent only if the user moved to that row.
		if found && p.chosen != "" {
			m.to = selected.agent
		}
	case "x":
		if selected.lease == nil {
			m.focus, m.outcome.text = claimsPane, "select a claim, then press x to release it"
		} else {
			m.mode, m.toRelease = confirming, *selected.lease
		}
	case "enter":
		if found {
			m.mode, m.textPage = reading, textPage{title: p.title, facts: selected.facts()}
		}
	case "?":
		m.mode, m.textPage = reading, help()
	}
	return nil
}

// movement returns how many rows a key moves by.
func (m *model) movement(key string) (int, bool) {
	const all = 1 << 30
	page := max(1, m.panes[m.focus].shown)
	if m.mode == reading {
		page = m.height - 3
	}
	by, ok := map[string]int{
		"up": -1, "k": -1, "down": 1, "j": 1, "pgup": -page, "pgdown": page, "home": -all, "g": -all, "end": all, "G": all,
	}[key]
	return by, ok
}

func (m *model) edit(key, text string) {
	switch m.mode {
	case filtering:
		m.setFilter(m.filter.edit(key, text))
	case writing:
		m.message = m.message.edit(key, text)
	}
}

func (m *model) setFilter(f field) {
	m.filter = f
	m.fill()
}

// nextRecipient cycles through "everyone" and the agents.
func (m *model) nextRecipient() string {
	recipients := []string{""}
	for _, a := range m.snapshot.Agents {
		recipients = append(recipients, a.Name)
	}
	return recipients[(slices.Index(recipients, m.to)+1)%len(recipients)]
}
