package shell

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// movesGit reports whether a variable takes git away from the checkout that
// the folder implies, or from its index.
func movesGit(name string) bool {
	return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
}

func git(c *invocation) {
	o := parse(c.args, "+ -C -c --git-dir --work-tree --namespace --config-env")
	if len(o.operands) == 0 || o.has("-h", "--help") || slices.Contains(o.operands, "--help") {
		return
	}
	for _, dir := range o.values("-C") {
		c.shell = c.in(dir)
	}
	if c.args = o.rest(); gitReads(o.operands[0], c.args) {
		gitPrints(c, o.operands[0])
		return
	}
	c.spend(len(c.vars) / 8)
	if !c.enterWorkTree(o) || slices.ContainsFunc(slices.Collect(maps.Keys(c.vars)), movesGit) {
		c.Reach = Anything
		c.risk()
		return
	}
	c.visit()
	if follow := gitUndoer(o.operands[0]); follow != nil {
		c.Reach = max(c.Reach, Undoes)
		follow(c)
	} else if follow := gitWriter(o.operands[0]); follow != nil {
		c.Reach = Anything
		follow(c)
	} else {
		gitAlias(c, o)
	}
}

// enterWorkTree follows --git-dir and --work-tree, and reports whether they mean an ordinary checkout.
func (c *invocation) enterWorkTree(o options) bool {
	if !o.has("--git-dir", "--work-tree") {
		return true
	}
	root := filepath.Clean(c.path(cmp.Or(o.value("--work-tree"), ".")))
	gitDir := filepath.Clean(c.path(cmp.Or(o.value("--git-dir"), filepath.Join(c.toplevel(), ".git"))))
	if !known(root) || gitDir != filepath.Join(root, ".git") {
		return false
	}
	if c.toplevel() != root {
		c.shell = c.in(root)
	}
	return true
}

// gitUndoer returns what follows a git command that leaves no new content, unless it says so.
func gitUndoer(name string) func(*invocation) {
	switch name {
	case "add", "stage":
		return gitAdd
	case "checkout":
		return gitCheckout
	case "switch":
		return gitSwitch
	case "restore":
		return gitRestore
	case "reset":
		return gitReset
	case "clean":
		return gitClean
	case "stash":
		return gitStash
	case "checkout-index":
		return gitCheckoutIndex
	}
	return nil
}

// gitWriter returns what follows any other git command that matters.
func gitWriter(name string) func(*invocation) {
	switch name {
	case "mv":
		return gitMove
	case "rm":
		return gitRemove
	case "apply":
		return gitApply
	case "commit":
		return gitCommit
	case "merge", "cherry-pick", "revert", "am":
		return gitMerge
	case "pull":
		return gitPull
	case "rebase":
		return gitRebase
	case "read-tree":
		return gitReadTree
	case "worktree":
		return gitWorktree
	case "branch":
		return func(c *invocation) { c.maySwitch() } // only a rename gets here
	case "bisect":
		return gitBisect
	case "symbolic-ref":
		return gitSymbolicRef
	case "update-ref":
		return gitUpdateRef
	case "reflog":
		return gitReflog
	case "sparse-checkout":
		return func(c *invocation) { c.risk() }
	}
	return nil
}

// gitAlias follows a name that the user, or the command line, has given to another command.
func gitAlias(c *invocation, o options) {
	var alias string
	for _, setting := range o.values("-c") {
		if value, ok := strings.CutPrefix(setting, "alias."+o.operands[0]+"="); ok {
			alias = value
		}
	}
	if alias == "" && known(c.dir) && c.spend(stepsPerAlias) {
		alias = c.Alias(c.dir, o.operands[0])
	}
	sub, source := c.subshell(), "git "+alias
	if script, ok := strings.CutPrefix(alias, "!"); ok {
		sub.dir, source = c.toplevel(), script
	}
	for _, arg := range c.args {
		source += " '" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
	}
	if c.mayWriteIf(alias == ""); alias != "" {
		sub.script(source, c.stdin, Bash)
	}
}

func gitMove(c *invocation) {
	if o := parse(c.args, ""); !o.has("-n", "--dry-run") {
		c.move(o, true)
	}
}
