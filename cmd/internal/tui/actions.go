package tui

import (
	"cmp"
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// actions change the board. They run in the background, so that drawing goes on.
type actions struct {
	ctx context.Context
	// Each action opens the board anew, because the settings may have changed in
	// the hours since the view began.
	open func(context.Context) (*board.Board, error)
}

// An outcome is what the bottom line says once an action has ended.
type outcome struct {
	text   string
	failed bool
}

func (a actions) do(act func(*board.Board) (string, error)) tea.Cmd {
	return func() tea.Msg {
		var text string
		b, err := a.open(a.ctx)
		if err == nil {
			text, err = act(b)
		}
		if err != nil {
			return outcome{"error: " + err.Error(), true}
		}
		return outcome{text: text}
	}
}

func (a actions) note(to, message string) tea.Cmd {
	return a.do(func(b *board.Board) (string, error) {
		_, err := b.Note(a.ctx, to, message)
		return "sent to " + cmp.Or(to, "everyone"), err
	})
}

// release names the lease by its id. By its paths, it could end the lease of
// another agent who claimed them while the user was being asked to confirm.
func (a actions) release(l lease.Lease) tea.Cmd {
	return a.do(func(b *board.Board) (string, error) {
		r, err := b.Release(a.ctx, board.ReleaseRequest{Targets: []string{l.ID}, Force: true})
		if len(r.Released) == 0 {
			return "that claim had already ended", err
		}
		return "released " + prose.List(l.Patterns) + " from " + l.Agent, err
	})
}
