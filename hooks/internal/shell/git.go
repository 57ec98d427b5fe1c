package shell

import (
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
	if len(o.operands) == 0 || o.has("--git-dir", "--work-tree", "-h", "--help") || slices.Contains(o.operands, "--help") {
		return
	}
	c.spend(len(c.vars) / 8)
	for name := range c.vars {
		if movesGit(name) {
			return
		}
	}
	for _, dir := range o.values("-C") {
		c.shell = c.in(dir)
	}
	c.args = o.rest()
	switch o.operands[0] {
	case "mv":
		if o := parse(c.args, ""); !o.has("-n", "--dry-run") {
			c.move(o, true)
		}
	case "rm":
		gitRemove(c)
	case "apply":
		gitApply(c)
	case "checkout":
		gitCheckout(c)
	case "restore":
		gitRestore(c)
	case "clean":
		gitClean(c)
	case "stash":
		gitStash(c)
	case "add", "stage":
		gitAdd(c)
	case "commit":
		gitCommit(c)
	case "reset":
		gitReset(c)
	case "merge", "cherry-pick", "revert":
		if parse(c.args, "-m").has("--abort", "--skip") {
			c.discard(Discard{Changes: Staged, Aborts: true})
		}
	case "read-tree":
		if o := parse(c.args, ""); o.has("--reset") && o.has("-u") && !o.has("-n", "--dry-run") {
			c.discard(Discard{Changes: Tracked})
		}
	case "checkout-index":
		gitCheckoutIndex(c)
	case "switch":
		c.discardIf(Tracked, "-f", "--force", "--discard-changes")
	case "rebase":
		// What is staged is the rebase's own work.
		c.discardIf(Unstaged, "--abort", "--skip")
	case "worktree":
		gitWorktree(c)
	}
}

// discard records s, as far as its folder and its pathspecs are known. A folder
// that is yet to be made, as by a clone, has no changes to lose.
func (sh *shell) discard(s Discard) {
	given := len(s.Pathspecs)
	s.Pathspecs = slices.DeleteFunc(slices.Clone(s.Pathspecs), func(spec string) bool { return spec == "" || !known(spec) })
	if s.Dir = sh.dir; sh.entry(".") != nil && (given == 0 || len(s.Pathspecs) > 0) {
		sh.Discards = append(sh.Discards, s)
	}
}

func (c *invocation) discardIf(changes Changes, flags ...string) {
	if parse(c.args, "-c -C").has(flags...) {
		c.discard(Discard{Changes: changes})
	}
}

// selective reports whether a git command does nothing, or chooses its files
// in a way that the command line does not show.
func (o options) selective() bool {
	return o.has("-h", "--dry-run", "-p", "--patch", "--interactive", "--pathspec-from-file")
}

func gitRemove(c *invocation) {
	o := parse(c.args, "--pathspec-from-file")
	if o.selective() || o.has("-n", "--cached") {
		return
	}
	if o.has("-f", "--force") && len(o.operands) > 0 { // without it, git spares a changed file
		c.discard(Discard{Pathspecs: o.operands, Changes: Tracked})
	}
	if slices.ContainsFunc(o.operands, c.magic) {
		c.pick(Pick{Pathspecs: o.operands, Removes: true})
		return
	}
	for _, name := range o.operands {
		c.remove(name, o.has("-r"))
	}
}

// magic reports whether a pathspec is more than a name, so that only git can
// tell what it matches.
func (sh *shell) magic(pathspec string) bool {
	return strings.ContainsAny(pathspec, "*?[:") && sh.entry(pathspec) == nil
}

func (sh *shell) pick(p Pick) {
	if p.Dir = sh.dir; sh.entry(".") != nil && known(p.Source+strings.Join(p.Pathspecs, "")) && sh.spend(stepsPerPick) {
		sh.Picks = append(sh.Picks, p)
	}
}

// commitAndPaths reads the operands of checkout or reset, which may start with a commit.
func (sh *shell) commitAndPaths(o options) (commit string, paths []string) {
	if o.dashes > 0 || o.dashes < 0 && len(o.operands) > 0 && sh.entry(o.operands[0]) == nil && !sh.magic(o.operands[0]) {
		return o.operands[0], o.rest()
	}
	return "", o.operands
}

func gitCheckout(c *invocation) {
	o := parse(c.args, "-b -B --orphan --pathspec-from-file")
	source, paths := c.commitAndPaths(o)
	switch {
	case o.selective():
	case len(paths) > 0 && source != "":
		c.restore(Pick{Source: source, Pathspecs: paths}, Tracked)
	case len(paths) == 1 && o.dashes < 0:
		c.discard(Discard{Pathspecs: paths, Changes: Unstaged, Unless: paths[0]})
	case len(paths) > 0:
		c.discard(Discard{Pathspecs: paths, Changes: Unstaged})
	case o.has("-f", "--force"):
		c.discard(Discard{Changes: Tracked})
	}
}

func gitRestore(c *invocation) {
	o := parse(c.args, "-s --source --pathspec-from-file")
	staged := o.has("-S", "--staged")
	if staged {
		c.unstage(o.operands)
	}
	if o.selective() || len(o.operands) == 0 || staged && !o.has("-W", "--worktree") {
		return
	}
	changes, source := Unstaged, o.value("-s", "--source")
	if staged || source != "" {
		changes = Tracked
	}
	c.restore(Pick{Source: source, Pathspecs: o.operands, Removes: true}, changes)
}

// restore undoes changes. Taking a file from another commit is an edit besides.
func (sh *shell) restore(p Pick, changes Changes) {
	sh.discard(Discard{Pathspecs: p.Pathspecs, Changes: changes})
	switch {
	case p.Source == "" || p.Source == "HEAD" || p.Source == "@":
	case slices.ContainsFunc(p.Pathspecs, sh.magic) || slices.ContainsFunc(p.Pathspecs, sh.isFolder):
		sh.pick(p)
	default:
		sh.rewrite(p.Pathspecs)
	}
}

func gitCheckoutIndex(c *invocation) {
	o := parse(c.args, "--prefix")
	if o.has("-a", "--all") {
		o.operands = []string{"."}
	}
	if o.has("-f", "--force") && len(o.operands) > 0 && !o.has("--prefix", "--temp") {
		c.discard(Discard{Pathspecs: o.operands, Changes: Unstaged})
	}
}

func gitWorktree(c *invocation) {
	o := parse(c.args, "")
	switch {
	case len(o.operands) != 2 || o.operands[0] != "remove" || !o.has("-f", "--force") || !known(o.operands[1]):
	case c.entry(o.operands[1]+"/.git") != nil:
		c.in(o.operands[1]).discard(Discard{Changes: Tracked | Untracked})
	default:
		c.discard(Discard{Changes: Tracked | Untracked, Worktree: o.operands[1]})
	}
}

func gitClean(c *invocation) {
	o := parse(c.args, "-e --exclude")
	s := Discard{Pathspecs: o.operands, Changes: UntrackedFiles}
	if len(o.operands) > 0 || o.has("-d") {
		s.Changes = Untracked
		if len(o.values("-f", "--force")) > 1 {
			s.Changes |= Checkouts | IgnoredCheckouts
		}
	}
	if o.has("-X") {
		s.Changes &= IgnoredCheckouts
	} else if !o.has("-x") {
		s.Changes &^= IgnoredCheckouts
	}
	if o.selective() || o.has("-n", "-i") || s.Changes == 0 {
		return
	}
	if len(o.operands) == 0 {
		s.Pathspecs = []string{"."}
	}
	for _, spared := range o.values("-e", "--exclude") {
		spared = strings.Trim(spared, "/")
		s.Pathspecs = append(s.Pathspecs, ":(exclude)"+spared, ":(exclude)*/"+spared, ":(exclude)*/"+spared+"/*")
	}
	c.discard(s)
}

func gitStash(c *invocation) {
	o := parse(c.args, "-m --message --pathspec-from-file")
	s := Discard{Changes: Tracked}
	switch {
	case o.selective():
		return
	case len(o.operands) == 0 || o.dashes == 0:
		s.Pathspecs = o.operands
	case o.operands[0] == "push":
		s.Pathspecs = o.rest()
	case o.operands[0] != "save":
		return
	}
	if o.has("-S", "--staged") {
		s.Changes = Staged
	} else if o.has("-u", "-a", "--include-untracked", "--all") {
		s.Changes |= Untracked
	}
	c.discard(s)
}
