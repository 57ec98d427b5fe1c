package cli

import (
	"context"
	_ "embed" // the scripts
	"strings"
)

var (
	//go:embed completion.bash
	bashScript string
	//go:embed completion.zsh
	zshScript string
	//go:embed completion.fish
	fishScript string
)

func completionCommand() command {
	return command{
		name: "completion", args: "<shell>", complete: firstOnly(offerWords("bash", "zsh", "fish")),
		summary: "Print the completion script for bash, zsh or fish",
		about: `It completes commands, flags, agents, held patterns and lessons, after both
'git dibs' and 'git-dibs'. Load it from the shell's start-up file:

  eval "$(git-dibs completion bash)"   # ~/.bashrc
  source <(git-dibs completion zsh)    # ~/.zshrc, after compinit
  git-dibs completion fish | source    # ~/.config/fish/config.fish`,
		define: func(a *app, _ *flagSet) action {
			return func(_ context.Context, args []string) error {
				script, ok := map[string]string{"bash": bashScript, "zsh": zshScript, "fish": fishScript}[strings.Join(args, " ")]
				if !ok {
					return usagef("name one shell: bash, zsh or fish")
				}
				a.printf("%s", script)
				return nil
			}
		},
	}
}
