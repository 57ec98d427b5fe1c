package shell

import (
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/hooks/internal/powershell"
)

// A pwsh is a shell that follows PowerShell.
type pwsh struct{ *shell }

// An output is what comes out of a PowerShell command. The zero output is unknown.
type output struct {
	values []string
	text   stream // where it is too costly to have as values
}

func (o output) items() []string {
	if o.values == nil {
		return []string{unknown}
	}
	return o.values
}

func (o output) stream() stream {
	if o.values == nil {
		return o.text
	}
	return func() string { return strings.Join(o.values, "\n") + "\n" }
}

func nestedPowerShell(c *invocation) {
	i := slices.IndexFunc(c.args, func(arg string) bool { return len(arg) > 1 && shortens(arg, "-command") })
	moved := slices.ContainsFunc(c.args[:max(i, 0)], func(arg string) bool {
		return strings.EqualFold(arg, "-wd") || strings.HasPrefix(strings.ToLower(arg), "-wo")
	})
	if c.mayWriteIf(i < 0 || moved); i >= 0 && !moved {
		c.subshell().script(strings.Join(c.args[i+1:], " "), nil, PowerShell)
	}
}

// statements returns an output only for a script of one statement.
func (p pwsh) statements(script powershell.Script) (out output) {
	for _, s := range script {
		out = p.statement(s)
	}
	if len(script) > 1 {
		return output{}
	}
	return out
}

func (p pwsh) mayRun(script powershell.Script) {
	p.branch(func(sub *shell) { pwsh{sub}.statements(script) })
}

func (p pwsh) statement(s powershell.Statement) (out output) {
	switch {
	case !p.spend(1):
		return output{}
	case s.Optional:
		s.Optional = false
		p.mayRun(powershell.Script{s})
		return output{}
	case s.Background:
		p.shell, p.Background = p.subshell(), true
	}
	for _, c := range s.Pipeline {
		out = p.redirected(c, out)
	}
	if s.Sets == "" {
		return out
	}
	if s.Updates {
		out = output{}
	}
	p.set(variableKey(s.Sets), strings.Join(out.items(), itemSeparator))
	return output{}
}

func (p pwsh) redirected(c powershell.Command, in output) output {
	defer p.reserve()()
	out := p.command(c, in)
	for _, word := range c.Redirects {
		if name := p.joined(word); name != "" { // which $null is
			p.put(p.itemPath(name), out.stream())
		}
	}
	if len(c.Redirects) > 0 {
		return output{}
	}
	return out
}

func (p pwsh) command(c powershell.Command, in output) output {
	first := c.Args[0]
	if block, ok := first.Part(powershell.Block); ok && c.Called {
		p.mayRun(block.Script)
		return output{}
	}
	switch keyword := first.Keyword(); {
	case c.IsExpression():
		return p.expression(c.Args)
	case powershell.IsControl(keyword), slices.Contains([]string{"foreach-object", "%", "where-object", "where", "?"}, keyword):
		p.control(c.Args[1:], in)
		return output{}
	}
	name, args := p.joined(first[0]), p.arguments(c.Args[1:])
	if cmdlet, ok := cmdletNamed(strings.ToLower(name)); ok {
		if call, ok := cmdlet.bind(p, args, in); ok {
			return call.run(cmdlet)
		}
		// Outside Windows, names such as rm are the usual programs, with the usual options.
	}
	line := []string{name}
	for _, arg := range args {
		line = append(line, arg.words()...)
	}
	if strings.Join(line, " ") == "git rev-parse --show-toplevel" {
		return output{values: []string{p.toplevel()}}
	}
	if !cmdletReads(strings.ToLower(name)) {
		(&invocation{stdin: in.stream()}).run(p.shell, line)
	}
	return output{}
}

// expression knows the value only of one that has no operator.
func (p pwsh) expression(lists []powershell.List) output {
	if args := p.arguments(lists); len(args) == 1 {
		return output{values: args[0].values}
	}
	return output{}
}

// control follows the conditions and blocks of a keyword, or of a cmdlet that runs a block for each item.
func (p pwsh) control(args []powershell.List, in output) {
	variable, items := "_", in.items()
	for _, arg := range args {
		if name, source, ok := loopHead(arg); ok {
			variable, items = name, p.statement(source).items()
		} else if block, ok := arg.Part(powershell.Block); ok {
			p.branch(func(sub *shell) {
				sub.repeat([]string{variableKey(variable)}, slices.Values(items), func(sh *shell) { pwsh{sh}.statements(block.Script) })
			})
		} else if word := arg.Keyword(); word == "" {
			p.list(arg)
		} else {
			p.mayWriteIf(!powershell.IsControl(word)) // a method's name, or a statement that follows a block
		}
	}
}

// loopHead takes apart the "($name in source)" of a foreach.
func loopHead(arg powershell.List) (name string, source powershell.Statement, ok bool) {
	group, ok := arg.Part(powershell.Group)
	if !ok || len(group.Script) != 1 {
		return "", source, false
	}
	source = group.Script[0]
	source.Pipeline = slices.Clone(source.Pipeline)
	head := &source.Pipeline[0]
	variable, ok := head.Args[0].Part(powershell.Variable)
	if !ok || len(head.Args) < 3 || head.Args[1].Keyword() != "in" {
		return "", source, false
	}
	head.Args = head.Args[2:]
	return variable.Text, source, true
}
