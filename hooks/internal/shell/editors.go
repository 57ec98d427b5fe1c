package shell

import (
	"path/filepath"
	"slices"
	"strings"
)

func sed(c *invocation) {
	o := parse(c.args, "-i? -I? -e -f -l --expression --file --line-length")
	if !o.has("-i", "-I", "--in-place") {
		c.mayWriteIf(o.has("-f", "--file") || strings.Contains(strings.Join(c.args, "\n"), "w "))
		return
	}
	c.Reach = Anything
	// BSD's sed takes the backup's suffix as a word of its own.
	if len(o.operands) > 1 && (o.operands[0] == "" || o.operands[0][0] == '.' && c.entry(o.operands[0]) == nil) {
		o.operands = o.rest()
	}
	c.rewrite(o.inputs("-e", "-f", "--expression", "--file"))
}

func perl(c *invocation) {
	if o := parse(c.args, "+ -i? -e -E -I -M? -m? -F? -x? -d? -C? -r?"); o.has("-i") {
		c.rewrite(o.inputs("-e", "-E"))
	}
}

func awk(c *invocation) {
	o := parse(c.args, "+ -i -f -e -v -F --include --file --source --assign")
	script := strings.Join(c.args, "\n")
	c.mayWriteIf(o.has("-f", "--file", "-i", "--include") || strings.ContainsAny(script, ">|") || strings.Contains(script, "system"))
	if slices.Contains(o.values("-i", "--include"), "inplace") {
		c.rewrite(o.inputs("-f", "-e", "--file", "--source"))
	}
}

// inputs returns the operands after the script, which is the first unless one
// of the named options gives it.
func (o options) inputs(script ...string) []string {
	if o.has(script...) {
		return o.operands
	}
	return o.rest()
}

func tee(c *invocation) {
	c.stdout = c.stdin
	for _, name := range parse(c.args, "").operands {
		c.writeFile(name)
	}
}

// touch matters only when it makes a file.
func touch(c *invocation) {
	o := parse(c.args, "-d -r -t --date --reference")
	for _, name := range o.operands {
		if c.entry(name) == nil && !o.has("-c", "--no-create") {
			c.writeFile(name)
		}
	}
}

func truncate(c *invocation) {
	for _, name := range parse(c.args, "-s -r --size --reference").operands {
		c.writeFile(name)
	}
}

func dd(c *invocation) {
	for _, arg := range c.args {
		if name, ok := strings.CutPrefix(arg, "of="); ok {
			c.writeFile(name)
		}
	}
}

// mkdir changes no file, but decides where a later copy goes.
func mkdir(c *invocation) {
	for _, name := range parse(c.args, "-m --mode").operands {
		for dir := filepath.Clean(c.path(name)); known(dir) && c.entry(dir) == nil && c.spend(stepsPerFolder); dir = filepath.Dir(dir) {
			c.folders = append(c.folders, dir)
		}
	}
}

func rm(c *invocation) {
	o := parse(c.args, "")
	for _, name := range o.operands {
		if !o.has("-f", "--force") || c.entry(name) != nil || !known(name) { // with it, the file is not expected
			c.remove(name, o.has("-r", "-R", "--recursive"))
		}
	}
}
