// Package tui shows the board in a terminal, as six panes that follow it live.
//
// It styles text with x/ansi, not Lip Gloss, because the hooks share this binary.
// Lip Gloss 2 probes the terminal in its init, which under tmux starts a process.
package tui

import (
	"cmp"
	"context"
	"io"

	tea "charm.land/bubbletea/v2"

	"github.com/git-dibs/git-dibs/lease/board"
)

// A Terminal is where the view runs.
type Terminal struct {
	In  io.Reader
	Out io.Writer
	Env []string

	Colour bool
}

// Run shows the board until the user quits or ctx ends.
func Run(ctx context.Context, t Terminal, b *board.Board) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	program := tea.NewProgram(newModel(actions{ctx, b.Reopen}, newTheme(t.Colour)),
		tea.WithInput(t.In), tea.WithOutput(t.Out), tea.WithEnvironment(t.Env), tea.WithoutSignalHandler())

	watched := make(chan error)
	go func() {
		err := b.Snapshots(ctx, func(s board.Snapshot) error {
			program.Send(s)
			return nil
		})
		if ctx.Err() != nil {
			err = nil
		}
		program.Quit()
		watched <- err
	}()
	_, err := program.Run()
	stop()
	return cmp.Or(<-watched, err)
}
