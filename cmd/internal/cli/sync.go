package cli

import (
	"context"

	"github.com/spf13/pflag"
)

func syncCommand() command {
	return command{
		name: "sync", json: true,
		summary: "Fetch the shared state now, and push what is waiting",
		define: func(a *app, f *pflag.FlagSet) action {
			quiet := f.BoolP("quiet", "q", false, "print nothing, and leave any notices for the next command")
			return func(ctx context.Context, _ []string) error {
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				if err := b.Sync(ctx); err != nil || *quiet {
					a.board = nil
					return err
				}
				return a.showSharing(ctx, false)
			}
		},
	}
}
