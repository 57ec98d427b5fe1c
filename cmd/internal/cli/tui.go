package cli

import (
	"context"
	"errors"

	"github.com/git-dibs/git-dibs/cmd/internal/tui"
)

func tuiCommand() command {
	return command{
		name:    "tui",
		summary: "Watch the fleet in the terminal",
		about: `Shows agents, claims, waiters, forecast conflicts, notes and events as they
change. Press / to filter, n to send a note, x to release the selected claim by
force, ? for all the keys, and q to quit.`,
		define: func(a *app, _ *flagSet) action {
			return func(ctx context.Context, _ []string) error {
				if !isTerminal(a.Stdin) || !isTerminal(a.Stdout) || a.getenv("TERM") == "dumb" {
					return errors.New("tui needs a terminal; a script can use 'git dibs status --json' or 'git dibs log --follow'")
				}
				b, err := a.openToWatch(ctx)
				if err != nil {
					return err
				}
				ctx, stop := interruptible(ctx)
				defer stop()
				terminal := tui.Terminal{In: a.Stdin, Out: a.Stdout, Env: a.Env, Colour: a.getenv("NO_COLOR") == ""}
				return tui.Run(ctx, terminal, b)
			}
		},
	}
}
