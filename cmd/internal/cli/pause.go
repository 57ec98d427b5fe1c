package cli

import (
	"context"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func pauseCommand() command {
	return command{
		name: "pause", args: "[<duration>]",
		summary: "Take this worktree out of coordination",
		about: `Use it for an experiment that will not be merged. In a paused worktree, claims
succeed and store nothing, hooks let everything through, and no one is warned of its
changes. Pausing releases the leases that you or a hook made in this worktree, but not
those kept by --when-merged. For several tries at one task, see 'git dibs rivals'.`,
		define: func(a *app, f *flagSet) action {
			off := f.Bool("off", false, "end the pause")
			return func(ctx context.Context, args []string) (err error) {
				var d time.Duration
				until := "until 'git dibs pause --off'"
				switch {
				case len(args) > 1 || len(args) == 1 && *off:
					return usagef("unexpected argument %q", args[len(args)-1])
				case len(args) == 1:
					if d, err = lease.ParseDuration(args[0]); err != nil {
						return usageError{err}
					}
					until = "for " + prose.Span(d)
				}
				a.repairs = *off
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				if *off {
					if err = b.Resume(); err == nil {
						a.printf("this worktree takes part again\n")
					}
					return err
				}
				released, err := b.Pause(ctx, d)
				if err == nil {
					a.printReleased(released)
					a.say(a.Stdout, "paused", "this worktree is left alone "+until)
				}
				return err
			}
		},
	}
}
