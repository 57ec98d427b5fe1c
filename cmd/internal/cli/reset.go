package cli

import (
	"context"

	"github.com/git-dibs/git-dibs/lease/board"
)

func resetCommand() command {
	return command{
		name: "reset", repairs: true, json: jsonOf[board.Release](),
		summary: "Release every agent's leases",
		about:   `Each holder is told. Notes, lessons and the journal are kept.`,
		define: func(a *app, f *flagSet) action {
			yes := f.BoolP("yes", "y", false, "do not ask")
			return a.withBoard(func(ctx context.Context, b *board.Board) error {
				if err := a.confirm(*yes, "release every agent's leases"); err != nil {
					return err
				}
				r, err := b.Reset(ctx)
				if err != nil {
					return err
				}
				return show(a, r, func() { a.printRelease(r, false) })
			})
		},
	}
}
