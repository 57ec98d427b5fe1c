package shell

import (
	"slices"
	"strings"
)

// A cmdlet is one of PowerShell's own commands. Its parameters are words in lower case: "|"
// comes before another name for one, and "=" after one that takes a value.
type cmdlet struct {
	positional string // those whose names may be left out, in order
	named      string
	follow     func(*cmdletCall)
}

// commonParameters are those that every cmdlet has, or that change nothing here.
const commonParameters = "verbose|vb debug|db erroraction|ea= warningaction|wa= informationaction|infa= progressaction|proga= " +
	"errorvariable|ev= warningvariable|wv= outvariable|ov= whatif|wi confirm|cf"

// A cmdletCall is one run of a cmdlet.
type cmdletCall struct {
	pwsh
	given   map[string][]string // by the first name of each parameter
	in, out output
}

// bind gives each argument to its parameter. It fails where PowerShell would.
func (c cmdlet) bind(p pwsh, args []argument, in output) (_ *cmdletCall, ok bool) {
	call := &cmdletCall{pwsh: p, given: map[string][]string{}, in: in}
	var unnamed []argument
	for ; len(args) > 0; args = args[1:] {
		if !args[0].dashed {
			unnamed = append(unnamed, args[0])
			continue
		}
		typed, attached, colon := strings.Cut(args[0].values[0][1:], ":")
		name, valued := c.parameter(strings.ToLower(typed))
		switch {
		case name == "":
			return nil, false
		case attached != "":
			call.given[name] = append([]string{attached}, args[0].values[1:]...)
		case !valued && !colon:
			call.given[name] = []string{"True"}
		case len(args) == 1:
			return nil, false
		default:
			args = args[1:]
			call.given[name] = args[0].values
		}
	}
	for parameter := range strings.FieldsSeq(c.positional) {
		if name := namesOf(parameter)[0]; len(unnamed) > 0 && call.given[name] == nil && (name != "path" || !call.has("literalpath")) {
			call.given[name], unnamed = unnamed[0].values, unnamed[1:]
		}
	}
	return call, len(unnamed) == 0
}

// parameter finds the one that is meant by a name, which may be cut short. The cmdlet's own come first.
func (c cmdlet) parameter(typed string) (name string, valued bool) {
	for _, parameters := range []string{c.positional + " " + c.named, commonParameters} {
		var meant []string
		for parameter := range strings.FieldsSeq(parameters) {
			names := namesOf(parameter)
			if slices.Contains(names, typed) {
				meant = []string{parameter}
				break
			}
			if slices.ContainsFunc(names, func(name string) bool { return shortens(typed, name) }) {
				meant = append(meant, parameter)
			}
		}
		if len(meant) == 1 {
			return namesOf(meant[0])[0], strings.HasSuffix(meant[0], "=")
		} else if len(meant) > 1 {
			break
		}
	}
	return "", false
}

// shortens reports whether PowerShell would take typed for name.
func shortens(typed, name string) bool { return strings.HasPrefix(name, strings.ToLower(typed)) }

func namesOf(parameter string) []string {
	return strings.Split(strings.TrimSuffix(parameter, "="), "|")
}

func (c *cmdletCall) run(cmdlet cmdlet) output {
	if !c.has("whatif") {
		cmdlet.follow(c)
	}
	return c.out
}

// has reports whether any of some parameters is given, and not turned off as in -Force:$false.
func (c *cmdletCall) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return c.given[name] != nil && c.given[name][0] != "False" })
}

// one returns the value of a parameter that takes a single one, or unknown.
func (c *cmdletCall) one(name string) string {
	if values := c.given[name]; len(values) == 1 {
		return values[0]
	}
	return unknown
}

// paths returns the files that the cmdlet is to work on.
func (c *cmdletCall) paths() (paths []string) {
	if c.has("filter", "include", "exclude") || !c.has("path", "literalpath") {
		return []string{unknown}
	}
	for _, name := range c.given["literalpath"] {
		paths = append(paths, c.itemPath(name))
	}
	for _, name := range c.given["path"] {
		paths = append(paths, c.matches(c.itemPath(name))...)
	}
	return paths
}
