package shell

import (
	"cmp"
	"path/filepath"
	"strings"
)

// printedDiff comes before the folder and the arguments of a git diff, in place of its output.
const printedDiff = unknown + "diff"

// gitPrints follows a git command that only reads, but whose output can undo changes.
func gitPrints(c *invocation, verb string) {
	switch verb {
	case "diff":
		text := strings.Join(append([]string{printedDiff, c.dir}, c.args...), "\x00")
		c.stdout = func() string { return text }
	case "show", "cat-file":
		for _, object := range parse(c.args, "").operands {
			c.printOverItself(object)
		}
	}
}

// printOverItself follows "git show HEAD:f >f".
func (sh *shell) printOverItself(object string) {
	commit, name, ok := strings.Cut(object, ":")
	if !ok || sh.printsTo == "" {
		return
	}
	if !strings.HasPrefix(name, "./") && !strings.HasPrefix(name, "../") {
		name = filepath.Join(sh.toplevel(), name)
	}
	path, changes := filepath.Clean(sh.path(name)), Tracked
	if commit == "" {
		changes = Unstaged
	}
	if path == filepath.Clean(sh.printsTo) {
		sh.discard(Discard{Pathspecs: []string{":(literal)" + path}, Changes: changes})
	}
}

// reverse follows a patch that is applied in reverse, as in "git diff f | git apply -R".
func (sh *shell) reverse(patch string) {
	words := strings.Split(patch, "\x00")
	if words[0] != printedDiff || len(words) < 2 {
		return
	}
	sh, o := sh.in(words[1]), parse(words[2:], "")
	switch commit, paths := sh.commitAndPaths(o); {
	case o.has("--cached", "--staged"):
		sh.discard(Discard{Pathspecs: paths, Changes: Staged})
	case commit == "":
		sh.discard(Discard{Pathspecs: paths, Changes: Unstaged})
	case commit == "HEAD" || commit == "@":
		sh.discard(Discard{Pathspecs: paths, Changes: Tracked})
	default:
		sh.risk()
	}
}

// removeLessons follows the removal of a name that is, or holds, a lesson. Unlike other
// files, one that has not been committed may be all that is left of its author.
func (sh *shell) removeLessons(name string) {
	path := filepath.Clean(sh.path(name))
	root, rest, ok := strings.Cut(filepath.ToSlash(path)+"/", "/.dibs/")
	if rest = cmp.Or(rest, "lessons/"); ok && strings.HasPrefix(rest, "lessons/") {
		sh.in(filepath.FromSlash(root)).discard(Discard{Pathspecs: []string{":(literal).dibs/" + strings.TrimSuffix(rest, "/")}, Changes: Tracked | Untracked})
	}
}
