package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/git-dibs/git-dibs/hooks/install"
	"github.com/git-dibs/git-dibs/lease/prose"
	"github.com/git-dibs/git-dibs/mcp"
)

// An offer is what may stand at one place in a command line.
type offer struct {
	choices []choice
	files   bool // and so may the name of any file
}

type choice struct{ word, about string }

func wordsOffer(words ...string) (o offer) {
	for _, w := range words {
		o.choices = append(o.choices, choice{word: w})
	}
	return o
}

// kind is the first line of a reply to the completion scripts.
func (o offer) kind() string {
	if o.files {
		return "files"
	}
	return "words"
}

func completeCommand() command {
	return command{
		name: "complete", args: "-- <word>...", hidden: true,
		summary: "List what may stand in place of the last word",
		about: `The first line is "files" if a file's name may stand there too, else "words".
Each further line is a word, a tab and a description. The shell does the matching.`,
		define: func(a *app, f *pflag.FlagSet) action {
			place := f.Int("bash", 0, "take bash's raw line, in which word `N` names git-dibs, and quote the reply")
			breaks := f.String("breaks", "", "with --bash, the `CHARACTERS` of COMP_WORDBREAKS")
			return func(ctx context.Context, words []string) error {
				switch {
				case len(words) == 0:
					return usagef("give the word to complete, even if it is empty")
				case f.Changed("bash"):
					a.completeBash(ctx, splitBash(words[0], *breaks), *place)
					return nil
				}
				o := a.complete(ctx, words)
				a.printf("%s\n", o.kind())
				for _, c := range o.choices {
					a.printf("%s\t%s\n", c.word, prose.Line(c.about))
				}
				return nil
			}
		},
	}
}

// complete returns the offer for the last of words, which follow "git dibs".
func (a *app) complete(ctx context.Context, words []string) offer {
	last := len(words) - 1
	// An app of its own takes the flags on the line, such as --agent.
	c := completer{app: &app{Process: a.Process}, before: words[:last], word: words[last]}
	o := c.offer(ctx)
	seen := map[string]bool{}
	o.choices = slices.DeleteFunc(o.choices, func(c choice) bool {
		repeated := seen[c.word]
		seen[c.word] = true
		// A control character would end the line of the reply, or reach the terminal.
		return repeated || prose.Line(c.word) != c.word
	})
	return o
}

// A completer works out the offer for one word.
type completer struct {
	app    *app
	before []string
	word   string
}

func (c completer) offer(ctx context.Context) offer {
	if slices.Equal(c.before, []string{"--agent"}) {
		return c.agents(ctx)
	}
	named := c.before
	if len(named) > 0 && named[0] == "--agent" {
		named = named[2:]
	} else if len(named) > 0 && strings.HasPrefix(named[0], "--agent=") {
		named = named[1:]
	}
	if len(named) == 0 && strings.HasPrefix(c.word, "-") {
		return wordsOffer("--agent", "--help", "--version")
	}
	o := subcommands(named)
	if cmd, rest, err := find(c.before); err == nil && len(named) > 0 {
		more := c.within(ctx, cmd, rest)
		o = offer{append(o.choices, more.choices...), more.files}
	}
	return o
}

// subcommands offers the next word of each command whose name starts with named.
func subcommands(named []string) (o offer) {
	for _, cmd := range commands() {
		name := strings.Fields(cmd.name)
		if cmd.hidden || len(name) <= len(named) || !slices.Equal(name[:len(named)], named) {
			continue
		}
		next := choice{word: name[len(named)]}
		if len(name) == len(named)+1 {
			next.about = cmd.summary
		}
		o.choices = append(o.choices, next)
	}
	return o
}

// within completes a command's flag, a flag's value or an argument.
func (c completer) within(ctx context.Context, cmd command, rest []string) offer {
	flags, _ := c.app.flags(cmd)
	if bare, ok := errors.AsType[*pflag.ValueRequiredError](flags.Parse(rest)); ok {
		return c.value(ctx, bare.GetFlag())
	}
	if flags.ArgsLenAtDash() >= 0 || !strings.HasPrefix(c.word, "-") {
		return c.argument(ctx, cmd, flags)
	}
	var o offer
	name, _, joined := strings.Cut(c.word, "=")
	if f := flags.Lookup(strings.TrimPrefix(name, "--")); joined && f != nil {
		o = c.value(ctx, f)
		for i := range o.choices {
			o.choices[i].word = name + "=" + o.choices[i].word
		}
		return o
	}
	flags.VisitAll(func(f *pflag.Flag) {
		if _, about := pflag.UnquoteUsage(f); !f.Hidden {
			o.choices = append(o.choices, choice{"--" + f.Name, about})
		}
	})
	return o
}

// value goes by what a flag's help calls its value.
func (c completer) value(ctx context.Context, f *pflag.Flag) offer {
	switch placeholder, _ := pflag.UnquoteUsage(f); {
	case placeholder == "AGENT" || f.Name == "agent":
		return c.agents(ctx)
	case placeholder == "DIR" || placeholder == "FILE" || f.Name == "paths":
		return offer{files: true}
	case f.Name == "tools":
		return wordsOffer(string(mcp.Dibs), string(mcp.AgntLock))
	}
	return offer{}
}

// argument goes by what a command's usage line calls its first argument.
func (c completer) argument(ctx context.Context, cmd command, flags *pflag.FlagSet) offer {
	placeholder, _, _ := strings.Cut(strings.TrimLeft(cmd.args, "[<"), ">")
	first := flags.NArg() == 0
	switch {
	case placeholder == "file" || placeholder == "registry",
		flags.ArgsLenAtDash() >= 0 && strings.Contains(cmd.args, " -- "):
		return offer{files: true}
	case placeholder == "pattern":
		return offer{choices: c.held(ctx, true), files: true}
	case placeholder == "pattern or id prefix":
		return offer{choices: c.held(ctx, flags.Changed("force"))}
	case placeholder == "target":
		return wordsOffer(install.Targets()...)
	case placeholder == "command":
		return subcommands(flags.Args())
	case placeholder == "client" && first:
		return wordsOffer(install.Targets()...)
	case placeholder == "shell" && first:
		return wordsOffer("bash", "zsh", "fish")
	case placeholder == "remote" && first:
		return c.remotes()
	case placeholder == "slug" && first:
		return c.lessons(ctx)
	}
	return offer{}
}
