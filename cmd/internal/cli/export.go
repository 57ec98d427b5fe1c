package cli

import (
	"context"

	"github.com/git-dibs/git-dibs/lease/board"
)

func exportCommand() command {
	return command{
		name:    "export",
		summary: "Print the leases as a worklease registry",
		about: `It prints the leases of the last 30 days. Appending the output to the same registry
more than once is safe. A pattern that worklease cannot express is replaced by a
wider one, and a remark on standard error says so.`,
		define: func(a *app, _ *flagSet) action {
			return a.withBoard(func(ctx context.Context, b *board.Board) error {
				remarks, err := b.Export(ctx, a.Stdout)
				a.printRemarks(remarks)
				return err
			})
		},
	}
}
