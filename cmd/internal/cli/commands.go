package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// A command is the one definition from which parsing, help, the manual and
// completion all come.
type command struct {
	name    string // one word, or two for a subcommand
	args    string // as the usage line shows them; "" if it takes none
	summary string
	about   string // paragraphs of plain text
	json    bool   // it takes --json
	hidden  bool   // only git-dibs itself runs it

	// define declares the flags, and returns what runs once they are parsed.
	define func(*app, *pflag.FlagSet) action
}

type action func(ctx context.Context, args []string) error

type group struct {
	title    string
	commands []command
}

func groups() []group {
	return []group{
		{"Leases", []command{
			claimCommand(),
			checkCommand(),
			releaseCommand(),
			renewCommand(),
			runCommand(),
			resetCommand(),
			pauseCommand(),
		}},
		{"Who is doing what", []command{
			statusCommand(),
			listCommand(),
			logCommand(),
			conflictsCommand(),
			tuiCommand(),
			webCommand(),
			conformanceCommand(),
			whoamiCommand(),
		}},
		{"Notes and lessons", []command{
			noteCommand(),
			notesCommand(),
			lessonAddCommand(),
			lessonListCommand(),
			lessonShowCommand(),
			lessonSearchCommand(),
		}},
		{"Other machines and tools", []command{
			mcpCommand(),
			shareCommand(),
			syncCommand(),
			exportCommand(),
			importCommand(),
			webhookCommand(),
		}},
		{"Set-up", []command{
			initCommand(),
			hookInstallCommand(),
			hookUninstallCommand(),
			hookCommand(),
			preCommitCommand(),
			postCommitCommand(),
			postCheckoutCommand(),
			doctorCommand(),
			uninstallCommand(),
			completionCommand(),
			completeCommand(),
			versionCommand(),
			helpCommand(),
		}},
	}
}

func commands() []command {
	var all []command
	for _, g := range groups() {
		all = append(all, g.commands...)
	}
	return all
}

// find returns the command that args name, and the rest of them. --agent may
// come before the command, so that an alias can carry it.
func find(args []string) (command, []string, error) {
	var early []string
	if len(args) > 1 && args[0] == "--agent" {
		early, args = args[:2], args[2:]
	} else if len(args) > 0 && strings.HasPrefix(args[0], "--agent=") {
		early, args = args[:1], args[1:]
	}
	switch {
	case len(args) == 0 || args[0] == "-h" || args[0] == "--help":
		return helpCommand(), nil, nil
	case args[0] == "--version":
		return versionCommand(), args[1:], nil
	}
	all := commands()
	for words := min(2, len(args)); words > 0; words-- {
		name := strings.Join(args[:words], " ")
		if i := slices.IndexFunc(all, func(c command) bool { return c.name == name }); i >= 0 {
			return all[i], slices.Concat(early, args[words:]), nil
		}
	}
	var subcommands []string
	for _, c := range family(args[0]) {
		subcommands = append(subcommands, strings.TrimPrefix(c.name, args[0]+" "))
	}
	switch {
	case subcommands == nil:
		return command{}, nil, usagef("unknown command %q", args[0])
	case slices.Contains(args, "-h") || slices.Contains(args, "--help"):
		return helpCommand(), args[:1], nil
	}
	return command{name: args[0]}, nil, usagef("%s needs one of: %s", args[0], strings.Join(subcommands, ", "))
}

// family returns the command of that name, and its subcommands.
func family(name string) []command {
	return slices.DeleteFunc(commands(), func(c command) bool {
		return c.hidden || c.name != name && !strings.HasPrefix(c.name, name+" ")
	})
}
