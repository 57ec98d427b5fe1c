package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func noteCommand() command {
	return command{
		name: "note", args: "<message>", json: jsonOf[lease.Note](),
		summary: "Send a note to everyone, or to one agent",
		about: `Hooks and the MCP server show unread notes to an agent without its asking. Notes
are kept for 7 days.`,
		define: func(a *app, f *flagSet) action {
			var to string
			f.nonEmptyVar(&to, "to", "send it only to `AGENT`", offerAgents)
			return func(ctx context.Context, args []string) error {
				if len(args) == 0 {
					return usagef("give the message")
				}
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				n, err := b.Note(ctx, to, strings.Join(args, " "))
				if err != nil {
					return err
				}
				return show(a, n, func() {
					if to := prose.Line(cmp.Or(n.To, "everyone")); n.SessionEnded {
						a.printf("%s's session has ended; the note is kept for whoever next has that name\n", to)
					} else {
						a.printf("sent to %s\n", to)
					}
				})
			}
		},
	}
}
