package cli

import (
	"context"
	"reflect"
	"slices"
	"strings"
)

// A command is the one definition from which parsing, help, the manual and
// completion all come.
type command struct {
	name    string // one word, or two for a subcommand
	args    string // as the usage line shows them; "" if it takes none
	summary string
	about   string // paragraphs of plain text
	hidden  bool   // only git-dibs itself runs it
	repairs bool   // it mends or removes dibs, so a bad setting must not stop it

	complete completion   // of its arguments; nil offers nothing
	json     reflect.Type // what --json prints; nil if it takes no --json

	// define declares the flags, and returns what runs once they are parsed.
	define func(*app, *flagSet) action
}

type action func(ctx context.Context, args []string) error

func jsonOf[T any]() reflect.Type { return reflect.TypeFor[T]() }

type group struct {
	title    string
	commands []command
}

// groups lists every command, in the order of the help and the manual.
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
			rivalsCommand(),
		}},
		{"Work", []command{
			conflictsCommand(),
			verifyCommand(),
			landCommand(),
			recoverCommand(),
			pruneCommand(),
		}},
		{"Who is doing what", []command{
			statusCommand(),
			whyCommand(),
			listCommand(),
			logCommand(),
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
			postMergeCommand(),
			doctorCommand(),
			uninstallCommand(),
			completionCommand(),
			completeCommand(),
			versionCommand(),
			helpCommand(),
		}},
	}
}

func commands() (all []command) {
	for _, g := range groups() {
		all = append(all, g.commands...)
	}
	return all
}

// cutAgentFlag takes --agent off the front of args. It may come before the
// command's name, so that an alias can carry it.
func cutAgentFlag(args []string) (flag, rest []string) {
	switch {
	case len(args) > 1 && args[0] == "--agent":
		return args[:2], args[2:]
	case len(args) > 0 && strings.HasPrefix(args[0], "--agent="):
		return args[:1], args[1:]
	}
	return nil, args
}

// find returns the command that args name, and the rest of them.
func find(args []string) (command, []string, error) {
	agentFlag, args := cutAgentFlag(args)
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
			return all[i], slices.Concat(agentFlag, args[words:]), nil
		}
	}
	var subcommands []string
	for _, c := range withSubcommands(args[0]) {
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

// withSubcommands returns the command of that name, and its subcommands.
func withSubcommands(name string) []command {
	return slices.DeleteFunc(commands(), func(c command) bool {
		return c.hidden || c.name != name && !strings.HasPrefix(c.name, name+" ")
	})
}
