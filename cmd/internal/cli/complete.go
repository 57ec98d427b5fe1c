package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/git-dibs/git-dibs/lease/prose"
)

// A completion returns what may stand as one of a command's arguments, or as a
// flag's value. Each command and flag names its own, from offers.go.
type completion func(context.Context, completer) offer

// An offer is what may stand at one place in a command line.
type offer struct {
	choices []choice
	files   bool // the name of any file may stand there too
}

type choice struct{ word, about string }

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
		define: func(a *app, f *flagSet) action {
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
	// The flags on the line, such as --agent, are parsed into a separate app.
	c := completer{app: &app{Process: a.Process}, word: words[last]}
	o := c.offerAfter(ctx, words[:last])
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
	app   *app
	word  string   // as far as it has been typed
	flags *flagSet // parsed from the words before it, once those name a command
}

// offerAfter returns the offer for the word that follows before.
func (c completer) offerAfter(ctx context.Context, before []string) offer {
	if slices.Equal(before, []string{"--agent"}) {
		return offerAgents(ctx, c)
	}
	_, named := cutAgentFlag(before)
	if len(named) == 0 && strings.HasPrefix(c.word, "-") {
		return c.run(ctx, offerWords("--agent", "--help", "--version"))
	}
	o := subcommands(named)
	if cmd, rest, err := find(before); err == nil && len(named) > 0 {
		more := c.offerWithin(ctx, cmd, rest)
		o = offer{append(o.choices, more.choices...), more.files}
	}
	return o
}

func (c completer) run(ctx context.Context, complete completion) offer {
	if complete == nil {
		return offer{}
	}
	return complete(ctx, c)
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

// offerWithin completes a command's flag, a flag's value or an argument.
func (c completer) offerWithin(ctx context.Context, cmd command, rest []string) (o offer) {
	c.flags, _ = c.app.flags(cmd)
	if bare, ok := errors.AsType[*pflag.ValueRequiredError](c.flags.Parse(rest)); ok {
		return c.run(ctx, c.flags.completions[bare.GetFlag().Name])
	}
	if c.flags.ArgsLenAtDash() >= 0 || !strings.HasPrefix(c.word, "-") {
		return c.run(ctx, cmd.complete)
	}
	name, _, joined := strings.Cut(c.word, "=")
	if f := c.flags.Lookup(strings.TrimPrefix(name, "--")); joined && f != nil {
		o = c.run(ctx, c.flags.completions[f.Name])
		for i := range o.choices {
			o.choices[i].word = name + "=" + o.choices[i].word
		}
		return o
	}
	c.flags.VisitAll(func(f *pflag.Flag) {
		if _, about := pflag.UnquoteUsage(f); !f.Hidden {
			o.choices = append(o.choices, choice{"--" + f.Name, about})
		}
	})
	return o
}
