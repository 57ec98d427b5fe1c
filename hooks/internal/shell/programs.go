package shell

import (
	"cmp"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// An invocation is one run of a program in a shell.
type invocation struct {
	*shell
	args   []string
	stdin  stream
	stdout stream
}

// baseName returns a program's name, or "" for a project's own script, such as ./install.
func baseName(name string) string {
	if runtime.GOOS == "windows" {
		name = strings.ToLower(filepath.ToSlash(name))
	}
	if strings.Contains(name, "/") && !path.IsAbs(name) && !filepath.IsAbs(name) {
		return ""
	}
	return strings.TrimSuffix(path.Base(name), ".exe") // which WSL runs too
}

// program returns what follows a run of the named program, or nil if there is nothing to follow.
func program(name string) func(*invocation) {
	if follow := writer(baseName(name)); follow != nil {
		return func(c *invocation) {
			c.Reach = Anything
			follow(c)
		}
	}
	switch baseName(name) {
	case "cd":
		return cd
	case "pushd":
		return pushd
	case "popd":
		return popd
	case "read", "unset":
		return forget
	case "eval":
		return func(c *invocation) { c.script(strings.Join(c.args, " "), c.stdin, c.dialect) }
	case "sh", "bash", "dash", "ksh":
		return Bash.nested
	case "zsh":
		return Zsh.nested
	case "pwsh", "powershell":
		return nestedPowerShell
	case "env":
		return env
	case "sudo", "doas":
		return sudo
	case "command":
		return command
	case "builtin", "exec", "nohup", "time", "nice", "stdbuf", "noglob", "nocorrect":
		return func(c *invocation) { c.run(c.shell, parse(c.args, "+ -a -n -f -i -o -e").operands) }
	case "timeout":
		return func(c *invocation) { c.run(c.shell, parse(c.args, "+ -k -s --kill-after --signal").rest()) }
	case "sed", "gsed":
		return sed
	case "find":
		return find
	case "xargs":
		return xargs
	case "sort":
		return func(c *invocation) { c.mayWriteIf(parse(c.args, "-k -t -o").has("-o", "--output")) }
	case "awk", "gawk":
		return awk
	case "git":
		return git
	case "gh":
		return gh
	}
	return nil
}

// writer is program for those that may write more than can be told.
func writer(name string) func(*invocation) {
	switch name {
	case "perl", "ruby":
		return perl
	case "tee", "sponge":
		return tee
	case "touch":
		return touch
	case "truncate":
		return truncate
	case "dd":
		return dd
	case "mkdir":
		return mkdir
	case "rm", "unlink":
		return rm
	case "cp":
		return cp
	case "mv":
		return mv
	case "ln":
		return ln
	case "install":
		return install
	case "apply_patch", "applypatch":
		return applyPatch
	case "patch":
		return patchProgram
	}
	return nil
}

// call expands a command's arguments only if they matter, since a glob reads folders.
func (sh *shell) call(call *syntax.CallExpr, stdin stream) (stdout stream) {
	defer sh.reserve()()
	sh.visit()
	args := sh.fields(call.Args[0])
	switch {
	case len(args) == 0:
		return nil
	case args[0] == "cat":
		return sh.cat(call.Args[1:], stdin)
	case args[0] == "echo":
		return func() string { return strings.Join(sh.fields(call.Args[1:]...), " ") }
	case reads(args[0]):
		return nil
	case program(args[0]) == nil:
		sh.runsOther(args[0])
		return nil
	case slices.ContainsFunc(call.Assigns, func(a *syntax.Assign) bool { return a.Name != nil && movesGit(a.Name.Value) }):
		sh.Reach = Anything
		return nil
	}
	c := &invocation{stdin: stdin}
	c.run(sh, append(args, sh.fields(call.Args[1:]...)...))
	return c.stdout
}

func (sh *shell) cat(words []*syntax.Word, stdin stream) stream {
	switch {
	case len(words) == 0:
		return stdin
	case len(words) == 1:
		return sh.contents(sh.literal(words[0]))
	}
	return nil
}

// run carries on as another command line, in sh.
func (c *invocation) run(sh *shell, line []string) {
	if len(line) == 0 || !sh.spend(1+len(line)/64) {
		return
	}
	if follow := program(line[0]); follow != nil {
		c.shell, c.args = sh, line[1:]
		follow(c)
	} else if !reads(line[0]) {
		sh.runsOther(line[0])
	}
}

// runsOther notes a run of a program that there is no way to follow.
func (sh *shell) runsOther(name string) {
	sh.opaque = true
	sh.mayWriteIf(!known(name))
}

func cd(c *invocation) {
	target := variables{c.shell}.Get("HOME").Str
	if operands := parse(c.args, "").operands; len(operands) > 0 {
		target = operands[0]
	}
	if target == "-" {
		target = variables{c.shell}.Get("OLDPWD").Str
	}
	c.set("OLDPWD", c.dir)
	c.dir = filepath.Clean(c.path(target))
}

func pushd(c *invocation) {
	c.pushed = append(c.pushed, c.dir)
	if cd(c); len(c.args) != 1 {
		c.dir = unknown
	}
}

func popd(c *invocation) {
	c.dir = unknown
	if last := len(c.pushed) - 1; last >= 0 && len(c.args) == 0 {
		c.dir, c.pushed = c.pushed[last], c.pushed[:last]
	}
}

func forget(c *invocation) {
	for _, name := range parse(c.args, "").operands {
		c.set(name, unknown)
	}
}

// nested follows a run of a shell that speaks d.
func (d Dialect) nested(c *invocation) {
	o := parse(c.args, "+ -o -O --rcfile --init-file")
	switch {
	case o.has("-n"):
	case o.has("-c") && len(o.operands) > 0:
		sub := c.subshell()
		sub.setArguments(o.rest())
		sub.script(o.operands[0], c.stdin, d)
	case len(o.operands) == 0:
		c.subshell().script(c.stdin.text(), nil, d)
	default:
		c.Reach = Anything
	}
}

func env(c *invocation) {
	o := parse(c.args, "+ -u -C -S --unset --chdir --split-string")
	c.runWithVariables(o.value("-C", "--chdir"), o.operands)
}

func sudo(c *invocation) {
	if o := parse(c.args, "+ -u -g -p -C -D -h -R -T -U --user --group --chdir"); !o.has("-l", "--list") {
		c.runWithVariables(o.value("-D", "--chdir"), o.operands)
	}
}

// runWithVariables runs a line that may start with assignments, in dir if set.
func (c *invocation) runWithVariables(dir string, line []string) {
	sub := c.in(cmp.Or(dir, "."))
	for ; len(line) > 0 && strings.Contains(line[0], "="); line = line[1:] {
		name, value, _ := strings.Cut(line[0], "=")
		sub.set(name, value)
	}
	c.run(sub, line)
}

func command(c *invocation) {
	if o := parse(c.args, "+"); !o.has("-v", "-V") {
		c.run(c.shell, o.operands)
	}
}
