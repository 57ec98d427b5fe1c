package cli

import (
	"context"

	"github.com/git-dibs/git-dibs/lease/board"
)

func syncCommand() command {
	return command{
		name: "sync", json: jsonOf[board.Sharing](),
		summary: "Fetch the shared state now, and push what is waiting",
		define: func(a *app, f *flagSet) action {
			quiet := f.BoolP("quiet", "q", false, "print nothing, and leave any notices for the next command")
			background := f.Bool("background", false, "push outlines of new work only once in 5 minutes, as dibs does by itself")
			return a.withBoard(func(ctx context.Context, b *board.Board) error {
				sync := b.Sync
				if *background {
					sync = b.SyncInBackground
				}
				if err := sync(ctx); err != nil || *quiet {
					a.board = nil // so that no notice is printed, and used up
					return err
				}
				return a.showSharing(ctx, b, false)
			})
		},
	}
}
