package tui

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

// fleet returns a snapshot in which alice holds src and bob holds docs, with
// text as alice's reason and in every other place that an agent can write to.
func fleet(text string) board.Snapshot {
	now := time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)
	return board.Snapshot{
		At: now, Repository: "repo" + text, You: "me",
		Agents: []board.Activity{
			{Agent: lease.Agent{Name: "alice", Branch: text, LastSeen: now}, State: board.Working},
			{Agent: lease.Agent{Name: "bob", LastSeen: now}, State: board.Denied},
		},
		Fleet: lease.Fleet{
			Work: []lease.Work{
				{Agent: "bob", State: lease.AgentDenied, Obstacle: "alice holds src", Stage: lease.StageFailed, LastSeen: now},
				{Agent: "alice", Task: text, State: lease.AgentWorking, Branch: text, Stage: lease.StageReady, Files: 2, Ahead: 1, LastSeen: now},
			},
			Failures: []lease.Failure{{Between: []string{"bob"}, Cause: lease.FaultFails, Evidence: lease.Evidence{Output: text}}},
		},
		Leases: []lease.Lease{
			{ID: "1", Agent: "alice", Patterns: []string{"src/**"}, Reason: text, ExpiresAt: now.Add(time.Hour)},
			{ID: "2", Agent: "bob", Patterns: []string{"docs/**"}, ExpiresAt: now.Add(time.Hour)},
		},
		Conflicts: []lease.MergeConflict{{Path: text, Between: [2]string{"alice", "bob"}}},
		Notes:     []lease.Note{{ID: "3", From: "alice", Message: text, CreatedAt: now}},
	}
}

// A screen drives a model as Bubble Tea would, but runs its commands at once.
type screen struct {
	*model
	t    *testing.T
	quit bool
}

func newScreen(t *testing.T, s board.Snapshot, width, height int) *screen {
	noBoard := func(context.Context) (*board.Board, error) { return nil, errors.New("no board") }
	m := newModel(actions{t.Context(), noBoard}, newTheme(true))
	m.Update(tea.WindowSizeMsg{Width: width, Height: height})
	m.Update(s)
	return &screen{model: m, t: t}
}

// keys presses each named key, and types any other argument as text.
func (s *screen) keys(keys ...string) {
	named := map[string]rune{"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "left": tea.KeyLeft}
	for _, key := range keys {
		if code, ok := named[key]; ok {
			s.send(tea.KeyPressMsg{Code: code})
			continue
		}
		for _, r := range key {
			s.send(tea.KeyPressMsg{Code: r, Text: string(r)})
		}
	}
}

func (s *screen) send(msg tea.Msg) {
	if _, s.quit = msg.(tea.QuitMsg); s.quit {
		return
	}
	if _, cmd := s.Update(msg); cmd != nil {
		s.send(cmd())
	}
}

// shows checks that the screen matches every expression, except that one which
// starts with ! must not match.
func (s *screen) shows(expressions ...string) {
	s.t.Helper()
	text := ansi.Strip(s.View().Content)
	for _, e := range expressions {
		pattern, negated := strings.CutPrefix(e, "!")
		if regexp.MustCompile("(?m)"+pattern).MatchString(text) == negated {
			s.t.Errorf("the screen fails %q:\n%s", e, text)
		}
	}
}

// useBoard gives the screen a real board, in which alice holds a.go.
func (s *screen) useBoard() *board.Board {
	s.t.Helper()
	repo := gittest.New(s.t)
	s.open = func(ctx context.Context) (*board.Board, error) {
		return board.Open(ctx, board.Options{Dir: repo.Dir, Env: repo.Env, Agent: "me"})
	}
	alice, err := board.Open(s.ctx, board.Options{Dir: repo.Dir, Env: repo.Env, Agent: "alice"})
	if err != nil {
		s.t.Fatal(err)
	}
	s.snapshot.Leases = []lease.Lease{s.claim(alice)}
	s.send(s.snapshot)
	return alice
}

func (s *screen) claim(b *board.Board) lease.Lease {
	s.t.Helper()
	g, err := b.Claim(s.ctx, board.ClaimRequest{Patterns: []string{"a.go"}})
	if err != nil || !g.Granted {
		s.t.Fatalf("claim: %+v, %v", g, err)
	}
	return *g.Lease
}

func TestKeysMoveBetweenPanes(t *testing.T) {
	t.Parallel()
	s := newScreen(t, fleet("why"), 80, 24)
	s.shows(`\[2 Claims\]`, `^>alice`)
	s.keys("tab")
	s.shows(`\[3 Waiting\]`)
	s.keys("1", "left")
	s.shows(`\[6 Events\]`)
	s.keys("2", "z")
	s.shows(`Claims`, `!Agents`)
	s.keys("esc", "j", "enter")
	s.shows(`paths +docs/\*\*`)
	s.keys("esc")
	s.shows(`Agents`, `^>bob`)
}

func TestFilter(t *testing.T) {
	t.Parallel()
	s := newScreen(t, fleet("quick fix"), 80, 24)
	s.keys("/", "FIX alice")
	s.shows(`Claims\] 1 of 2 match`, `src/`, `!docs/`)
	s.keys("enter")
	s.shows(`filter: FIX alice`, `!docs/`)
	s.keys("esc")
	s.shows(`docs/`, `!match`)
	s.keys("/", "left ")
	s.shows(`Claims\] 0 of 2 match`) // the time left is not searched
}

func TestQQuitsUnlessItIsText(t *testing.T) {
	t.Parallel()
	for keys, want := range map[string]bool{"q": true, "/q": false, "nq": false, "?q": false} {
		s := newScreen(t, fleet(""), 80, 24)
		if s.keys(keys); s.quit != want {
			t.Errorf("after %q, quit is %v", keys, s.quit)
		}
	}
}

func TestNoteGoesToTheChosenAgent(t *testing.T) {
	t.Parallel()
	s := newScreen(t, fleet(""), 80, 24)
	alice := s.useBoard()
	s.keys("n")
	s.shows(`me to everyone:`)
	s.keys("tab", "tab")
	s.shows(`me to bob:`)
	s.keys("tab", " ", "enter")
	s.shows(`!sent`, `!error`)
	s.keys("j", "n", "hello", "enter")
	s.shows(`sent to alice`)
	if inbox, err := alice.Notes(t.Context()); err != nil || len(inbox.Unread) != 1 || inbox.Unread[0].Message != "hello" {
		t.Errorf("alice has %+v, %v", inbox, err)
	}
}

func TestReleaseNeedsAYesAndSparesALaterLease(t *testing.T) {
	t.Parallel()
	s := newScreen(t, fleet(""), 80, 24)
	alice := s.useBoard()
	s.keys("1", "x")
	s.shows(`select a claim`, `\[2 Claims\]`)
	s.keys("x")
	s.shows(`Force alice to give up a.go\?`)
	s.keys("enter")
	s.shows(`nothing was released`)
	s.keys("x", "y")
	s.shows(`released a.go from alice`)

	later := s.claim(alice) // the screen still shows the first lease
	s.keys("x", "y")
	if leases, err := alice.List(t.Context(), board.ListRequest{}); err != nil || len(leases) != 1 || leases[0].ID != later.ID {
		t.Errorf("the leases are %+v, %v", leases, err)
	}
}

func TestFailedActionIsShownUntilTheNextKey(t *testing.T) {
	t.Parallel()
	s := newScreen(t, fleet(""), 80, 24)
	s.keys("x", "y")
	s.shows(`error: no board`)
	s.keys("j")
	s.shows(`!error`)
}
