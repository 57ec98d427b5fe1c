package shell

import (
	"slices"
	"strings"
)

// options are a command's arguments, read as getopt reads them.
type options struct {
	given    []option
	operands []string
	dashes   int // how many operands come before "--", or -1 without one
}

type option struct{ name, value string }

// is reports whether o is the option of that name. A long one may be cut short.
func (o option) is(name string) bool {
	return o.name == name || len(o.name) > len("--a") && strings.HasPrefix(name, o.name) && !strings.HasPrefix(name, o.name+"-")
}

// parse reads args. The words of grammar name the options that take a value. A
// "?" after one says that its value is optional, and so must be attached. A
// first word of "+" ends the options at the first operand.
func parse(args []string, grammar string) options {
	valued := strings.Fields(grammar)
	o := options{dashes: -1}
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		next := func() (value string) {
			if len(args) > 0 {
				value, args = args[0], args[1:]
			}
			return value
		}
		switch {
		case arg == "--":
			o.dashes, o.operands, args = len(o.operands), append(o.operands, args...), nil
		case len(arg) < 2 || arg[0] != '-':
			if o.operands = append(o.operands, arg); strings.HasPrefix(grammar, "+") {
				o.operands, args = append(o.operands, args...), nil
			}
		case arg[1] == '-':
			name, value, attached := strings.Cut(arg, "=")
			if !attached && slices.ContainsFunc(valued, option{name: name}.is) {
				value = next()
			}
			o.given = append(o.given, option{name, value})
		default:
			for letters := arg[1:]; letters != ""; {
				opt := option{name: "-" + letters[:1]}
				letters = letters[1:]
				required := slices.Contains(valued, opt.name)
				if required && letters == "" {
					opt.value = next()
				} else if required || slices.Contains(valued, opt.name+"?") {
					opt.value, letters = letters, ""
				}
				o.given = append(o.given, opt)
			}
		}
	}
	return o
}

// values returns what was given for an option that has any of names.
func (o options) values(names ...string) []string {
	var values []string
	for _, opt := range o.given {
		if slices.ContainsFunc(names, opt.is) {
			values = append(values, opt.value)
		}
	}
	return values
}

func (o options) has(names ...string) bool { return len(o.values(names...)) > 0 }

// value returns the last of values, or "".
func (o options) value(names ...string) string {
	if values := o.values(names...); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// rest returns the operands after the first.
func (o options) rest() []string { return o.operands[min(1, len(o.operands)):] }
