package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/pflag"

	"github.com/git-dibs/git-dibs/lease/prose"
)

func noteCommand() command {
	return command{
		name: "note", args: "<message>", json: true,
		summary: "Send a note to everyone, or to one agent",
		about: `Hooks and the MCP server show unread notes to an agent without its asking. Notes
are kept for 7 days.`,
		define: func(a *app, f *pflag.FlagSet) action {
			to := f.String("to", "", "send it only to `AGENT`")
			return func(ctx context.Context, args []string) error {
				switch {
				case len(args) == 0:
					return usagef("give the message")
				case f.Changed("to") && *to == "":
					return usagef("--to is empty")
				}
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				n, err := b.Note(ctx, *to, strings.Join(args, " "))
				if err != nil {
					return err
				}
				return show(a, n, func() { a.printf("sent to %s\n", prose.Line(cmp.Or(n.To, "everyone"))) })
			}
		},
	}
}
