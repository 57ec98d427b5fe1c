package cli

import (
	"context"
	"fmt"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

type forecast struct {
	Conflicts []lease.MergeConflict `json:"conflicts"`
}

func conflictsCommand() command {
	return command{
		name: "conflicts", json: jsonOf[forecast](),
		summary: "Forecast merge conflicts",
		about: `It merges this worktree in memory with each other one and with trunk, uncommitted
and untracked work included, and exits 2 if anything would conflict. It changes
no file, index or ref.`,
		define: func(a *app, f *flagSet) action {
			all := f.Bool("all", false, "merge every pair of worktrees")
			return a.withBoard(func(ctx context.Context, b *board.Board) error {
				ctx, stop := interruptible(ctx) // so that its scratch files are removed
				defer stop()
				conflicts, err := b.Forecast(ctx, *all)
				if err != nil {
					return err
				}
				return denyUnless(len(conflicts) == 0, show(a, forecast{conflicts}, func() {
					for _, c := range conflicts {
						a.say(a.Stdout, "conflict", prose.Line(fmt.Sprintf("%s between %s and %s (%s)", c.Path, c.Between[0], c.Between[1], c.Kind)))
					}
					if len(conflicts) == 0 {
						a.printf("No conflicts.\n")
					}
				}))
			})
		},
	}
}
