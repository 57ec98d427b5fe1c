package shell

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/git-dibs/git-dibs/hooks/internal/patch"
)

func applyPatch(c *invocation) {
	if len(c.args) > 0 {
		c.patch("", patch.Envelope(c.args[0]))
	} else {
		c.patch("", patch.Envelope(c.stdin.text()))
	}
}

func patchProgram(c *invocation) {
	o := parse(c.args, "-p -i -d -o -r -B -D -F -V -Y -z -g --strip --input --directory --output --reject-file --fuzz")
	sh := c.in(cmp.Or(o.value("-d", "--directory"), "."))
	if o.has("-R", "--reverse") && !o.has("--dry-run", "-C", "--check", "-o", "--output") {
		sh.reverse(sh.input(o.value("-i", "--input"), c.stdin))
	}
	switch output := o.value("-o", "--output"); {
	case o.has("--dry-run", "-C", "--check") || output == "-":
	case output != "":
		sh.writeFile(output)
	case len(o.operands) > 0:
		sh.writeFile(o.operands[0])
	default:
		strip, err := strconv.Atoi(cmp.Or(o.value("-p", "--strip"), "-1"))
		if err == nil {
			sh.patch("", patch.Diff(sh.input(o.value("-i", "--input"), c.stdin), strip))
		}
	}
}

func gitApply(c *invocation) {
	o := parse(c.args, "-p -C --directory --include --exclude --whitespace")
	strip, err := strconv.Atoi(cmp.Or(o.value("-p"), "1"))
	if err != nil || o.has("--cached", "--include", "--exclude") ||
		o.has("--check", "--stat", "--numstat", "--summary") && !o.has("--apply") {
		return
	}
	if len(o.operands) == 0 {
		o.operands = []string{"-"}
	}
	for _, name := range o.operands {
		sh, text := c.shell, c.input(name, c.stdin)
		if o.has("-R", "--reverse") {
			c.reverse(text)
		}
		if strings.Contains(text, "diff --git ") { // whose paths start at the root
			sh = c.in(c.toplevel())
		}
		sh.patch(o.value("--directory"), patch.Diff(text, strip))
	}
}

// input returns the text of the named file, or else of stdin.
func (sh *shell) input(name string, stdin stream) string {
	if name == "" || name == "-" {
		return stdin.text()
	}
	return sh.contents(name).text()
}

func (sh *shell) patch(folder string, files []patch.File) {
	for _, f := range files {
		if folder != "" {
			f.Path = path.Join(folder, f.Path)
		}
		if !sh.isFolder(f.Path) {
			sh.record(f.Path, f.Removed)
		}
	}
}
