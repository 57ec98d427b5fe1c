package cli

import (
	"context"
	"fmt"
	"strings"
)

func helpCommand() command {
	return command{
		name: "help", args: "[<command>]", complete: offerCommands,
		summary: "List the commands, or explain one",
		define: func(a *app, _ *flagSet) action {
			return func(_ context.Context, args []string) error {
				if len(args) == 0 {
					a.printf("%s", overview())
					return nil
				}
				var pages []string
				for _, cmd := range withSubcommands(strings.Join(args, " ")) {
					pages = append(pages, usage(cmd))
				}
				if pages == nil {
					return usagef("unknown command %q", strings.Join(args, " "))
				}
				a.printf("%s", strings.Join(pages, "\n"))
				return nil
			}
		},
	}
}

func overview() string {
	var b strings.Builder
	b.WriteString("usage: git dibs <command> [<arguments>]\n\nLets many coding agents work on one repository without colliding.\n")
	for _, g := range groups() {
		fmt.Fprintf(&b, "\n%s\n", g.title)
		for _, c := range g.commands {
			if !c.hidden {
				fmt.Fprintf(&b, "  %-15s %s\n", c.name, c.summary)
			}
		}
	}
	b.WriteString("\nExit codes: 0 done or free, 1 an error, 2 denied, held or in conflict.\n")
	b.WriteString("'git dibs help <command>' explains a command and its flags.\n")
	return b.String()
}

func usage(cmd command) string {
	flags, _ := new(app).flags(cmd)
	text := fmt.Sprintf("usage: %s\n\n%s.\n", strings.TrimSpace("git dibs "+cmd.name+" [<flags>] "+cmd.args), cmd.summary)
	if cmd.about != "" {
		text += "\n" + cmd.about + "\n"
	}
	return text + "\n" + flags.FlagUsages()
}
