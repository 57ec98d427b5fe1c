package cli

import (
	"context"
	"strings"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func whoamiCommand() command {
	return command{
		name: "whoami", json: jsonOf[board.Identity](),
		summary: "Print your name, then where it came from",
		about: `The name is the first of: --agent, DIBS_AGENT, the name of the coding client's
session, and the name of the worktree.`,
		define: func(a *app, _ *flagSet) action {
			return a.withBoard(func(ctx context.Context, b *board.Board) error {
				id, err := b.Whoami(ctx)
				if err != nil {
					return err
				}
				return show(a, id, func() {
					source := id.Source
					switch source {
					case "session":
						source = "this " + id.Client + " session"
					case "worktree":
						source = strings.TrimSpace("the worktree " + id.Worktree)
					}
					a.printf("%s\nfrom %s\n", prose.Line(id.Name), prose.Line(source))
				})
			})
		},
	}
}
