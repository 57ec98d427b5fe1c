package cli

import (
	"reflect"

	"github.com/spf13/pflag"
)

// A Section is a group of commands, as the manual shows it.
type Section struct {
	Title    string
	Commands []Command
}

// A Command is what the manual says of one command.
type Command struct {
	Name, Args, Summary, About string

	Flags *pflag.FlagSet
	JSON  reflect.Type // what --json prints, or nil
}

// Reference describes the commands that are not hidden, for the manual's generator.
func Reference() (sections []Section) {
	for _, g := range groups() {
		s := Section{Title: g.title}
		for _, c := range g.commands {
			if flags, _ := new(app).flags(c); !c.hidden {
				s.Commands = append(s.Commands, Command{c.name, c.args, c.summary, c.about, flags.FlagSet, c.json})
			}
		}
		sections = append(sections, s)
	}
	return sections
}
