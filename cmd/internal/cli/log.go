package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func logCommand() command {
	return command{
		name: "log", json: jsonOf[[]lease.Event](),
		summary: "Show the journal, oldest first",
		about:   `Events are kept for 30 days. With --follow, --json prints one event a line.`,
		define: func(a *app, f *flagSet) action {
			n := f.IntP("max-count", "n", 20, "show the newest `N` events")
			follow := f.BoolP("follow", "f", false, "then show each new event as it happens")
			return func(ctx context.Context, _ []string) error {
				if *n < 0 {
					return usagef("-n must not be negative")
				}
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				if *follow {
					ctx, stop := interruptible(ctx)
					defer stop()
					if err := b.Follow(ctx, *n, a.printEvent); ctx.Err() == nil {
						return err
					}
					return nil
				}
				events, err := b.Log(ctx, *n)
				if err != nil {
					return err
				}
				return show(a, events, func() {
					for _, e := range events {
						_ = a.printEvent(e) // only --follow must notice that its reader has gone
					}
				})
			}
		},
	}
}

func (a *app) printEvent(e lease.Event) error {
	if a.json {
		return printJSON(a.Stdout, e, "")
	}
	_, err := fmt.Fprintf(a.Stdout, "%s  %-7s  %s: %s\n",
		e.At.Local().Format(time.DateTime), prose.Line(string(e.Kind)), prose.Line(e.Agent), prose.Person.Event(e))
	return err
}
