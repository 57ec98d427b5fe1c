package shell

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const copyGrammar = "-t -S --target-directory --suffix"

// A transfer takes one operand of cp, mv or the like to its new name.
type transfer struct{ from, to string }

func (sh *shell) transfers(o options) []transfer {
	sources, target := o.operands, o.value("-t", "--target-directory")
	into := target != ""
	if !into {
		if len(sources) < 2 {
			return nil
		}
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
		renamed := len(sources) == 1 && sh.isFolder(sources[0]) // a trailing slash may then name a new folder
		into = len(sources) > 1 || sh.isFolder(target) || strings.HasSuffix(target, "/") && !renamed
	}
	var all []transfer
	for _, from := range sources {
		t := transfer{from, target}
		if into && !o.has("-T", "--no-target-directory") {
			t.to = strings.TrimSuffix(target, "/") + "/" + filepath.Base(from)
		}
		all = append(all, t)
	}
	return all
}

// arrive records the files that a transfer writes. A folder is taken file by
// file, since the files that it lands among stay as they are.
func (sh *shell) arrive(t transfer, entry, clobber bool) {
	write := func(name string) {
		if info := sh.entry(name); info == nil || clobber && !info.IsDir() {
			sh.record(name, entry)
		}
	}
	if !sh.isFolder(t.from) {
		write(t.to)
		return
	}
	files := 0
	_ = fs.WalkDir(os.DirFS(sh.path(t.from)), ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil || !sh.spend(1):
			return fs.SkipAll
		case d.IsDir() && d.Name() == ".git":
			return fs.SkipDir
		case !d.IsDir():
			if files++; !sh.within(FolderTooBig, files <= maxCopied) {
				return fs.SkipAll
			}
			write(t.to + "/" + name)
		}
		return nil
	})
}

func cp(c *invocation) {
	o := parse(c.args, copyGrammar)
	if o.has("--parents") {
		return
	}
	for _, t := range c.transfers(o) {
		if !c.isFolder(t.from) || o.has("-r", "-R", "-a", "--recursive", "--archive") {
			c.arrive(t, false, !o.has("-n", "--no-clobber"))
		}
	}
}

func mv(c *invocation) {
	o := parse(c.args, copyGrammar)
	c.move(o, !o.has("-n", "--no-clobber"))
}

func (sh *shell) move(o options, clobber bool) {
	for _, t := range sh.transfers(o) {
		sh.remove(t.from, true)
		sh.arrive(t, true, clobber)
	}
}

func install(c *invocation) {
	if o := parse(c.args, copyGrammar+" -m -o -g --mode --owner --group"); !o.has("-d", "--directory") {
		for _, t := range c.transfers(o) {
			c.arrive(t, true, true)
		}
	}
}

func ln(c *invocation) {
	o := parse(c.args, copyGrammar)
	switch {
	case len(o.operands) == 1 && !o.has("-t", "--target-directory"):
		o.operands = append(o.operands, ".")
	case len(o.operands) == 2 && o.has("-n", "-h", "--no-dereference"):
		if info := c.entry(o.operands[1]); info != nil && !info.IsDir() {
			o.given = append(o.given, option{name: "-T"})
		}
	}
	for _, t := range c.transfers(o) {
		if info := c.entry(t.to); info == nil || !info.IsDir() && o.has("-f", "--force") {
			c.record(t.to, true)
		}
	}
}
