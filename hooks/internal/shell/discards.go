package shell

import (
	"slices"
	"strings"
)

// discard records s, as far as its folder and its pathspecs are known. A folder
// that is yet to be made, as by a clone, has no changes to lose.
func (sh *shell) discard(s Discard) {
	given := len(s.Pathspecs)
	s.Pathspecs = slices.DeleteFunc(slices.Clone(s.Pathspecs), func(spec string) bool { return spec == "" || !known(spec) })
	if len(s.Pathspecs) < given && !s.Keeps {
		sh.risk()
	}
	if s.Dir = sh.dir; sh.entry(".") != nil && (given == 0 || len(s.Pathspecs) > 0) {
		sh.Discards = append(sh.Discards, sh.uncommitted(s))
	}
}

// selective reports whether a git command does nothing, or chooses its files
// in a way that the command line does not show.
func (o options) selective() bool {
	return o.has("-h", "--dry-run", "-p", "--patch", "--interactive", "--pathspec-from-file")
}

// picksItsOwn is selective for a command that discards. What it may pick is at risk.
func (sh *shell) picksItsOwn(o options) bool {
	if o.selective() && !o.has("-h", "--dry-run") {
		sh.risk()
	}
	return o.selective()
}

func gitRemove(c *invocation) {
	o := parse(c.args, "--pathspec-from-file")
	if o.has("-n", "--cached") || c.picksItsOwn(o) {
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
	return hasAny(pathspec, "*?[:") && sh.entry(pathspec) == nil
}

func (sh *shell) pick(p Pick) {
	sh.Reach = Anything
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
	case c.picksItsOwn(o):
	case len(paths) == 0:
		c.checkOut(o, source, "-b", "-B")
	case len(paths) > 0 && source != "":
		c.restore(Pick{Source: source, Pathspecs: paths}, Tracked)
	case len(paths) == 1 && o.dashes < 0:
		c.discard(Discard{Pathspecs: paths, Changes: Unstaged, Unless: paths[0]})
		c.addMove(Move{Switch: true, Branch: paths[0], OrFile: true})
	case len(paths) > 0:
		c.discard(Discard{Pathspecs: paths, Changes: Unstaged})
	}
}

func gitRestore(c *invocation) {
	o := parse(c.args, "-s --source --pathspec-from-file")
	staged := o.has("-S", "--staged")
	if staged {
		c.unstage(o.operands)
	}
	if c.picksItsOwn(o) || len(o.operands) == 0 || staged && !o.has("-W", "--worktree") {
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
	if c.picksItsOwn(o) || o.has("-n", "-i") || s.Changes == 0 {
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

func gitReadTree(c *invocation) {
	if o := parse(c.args, ""); o.has("--reset") && o.has("-u") && !o.has("-n", "--dry-run") {
		c.discard(Discard{Changes: Tracked})
	}
}

func gitMerge(c *invocation) {
	o := parse(c.args, "-m")
	switch {
	case o.has("--abort", "--skip"):
		c.discard(Discard{Changes: Staged, Aborts: true})
	case o.has("--autostash"):
		c.risk()
	}
	if !o.has("--abort", "--quit", "--squash", "--no-commit") {
		c.head().moveTo(tip{at: unknown})
	}
}
