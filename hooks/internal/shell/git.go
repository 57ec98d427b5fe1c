package shell

import (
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
		c.sweepIf(Tracked, "--hard")
		c.unstaged = true
	case "switch":
		c.sweepIf(Tracked, "-f", "--force", "--discard-changes")
	case "rebase":
		// What is staged is the rebase's own work.
		c.sweepIf(Unstaged, "--abort", "--skip")
	case "worktree":
		if o := parse(c.args, ""); len(o.operands) == 2 && o.operands[0] == "remove" && o.has("-f", "--force") {
			if c.entry(o.operands[1]+"/.git") != nil {
				c.in(o.operands[1]).sweep(Sweep{Changes: Tracked | Untracked})
			}
		}
	}
}

// sweep records s, as far as its folder and its pathspecs are known. A folder
// that is yet to be made, as by a clone, has no changes to lose.
func (sh *shell) sweep(s Sweep) {
	given := len(s.Pathspecs)
	s.Pathspecs = slices.DeleteFunc(slices.Clone(s.Pathspecs), func(spec string) bool { return spec == "" || !known(spec) })
	if s.Dir = sh.dir; sh.entry(".") != nil && (given == 0 || len(s.Pathspecs) > 0) {
		sh.Sweeps = append(sh.Sweeps, s)
	}
}

func (c *invocation) sweepIf(changes Changes, flags ...string) {
	if parse(c.args, "-c -C").has(flags...) {
		c.sweep(Sweep{Changes: changes})
	}
}

// selective reports whether a git command does nothing, or chooses its files
// in a way that the command line does not show.
func (o options) selective() bool {
	return o.has("-h", "--dry-run", "-p", "--patch", "--interactive", "--pathspec-from-file")
}

// rooted spells out the pathspecs that start at the checkout's root, as ":/src" does.
func (sh *shell) rooted(pathspecs []string) []string {
	names := slices.Clone(pathspecs)
	for i, spec := range names {
		if rest, ok := strings.CutPrefix(spec, ":/"); ok {
			names[i] = sh.toplevel() + string(filepath.Separator) + rest
		}
	}
	return names
}

func gitRemove(c *invocation) {
	o := parse(c.args, "--pathspec-from-file")
	if o.selective() || o.has("-n", "--cached") {
		return
	}
	if o.has("-f", "--force") && len(o.operands) > 0 { // without it, git spares a changed file
		c.sweep(Sweep{Pathspecs: o.operands, Changes: Tracked})
	}
	for _, spec := range c.rooted(o.operands) {
		names := []string{spec}
		if !c.expected(spec) && known(c.path(spec)) {
			names, _ = filepath.Glob(c.path(spec))
		}
		for _, name := range names {
			c.remove(name, o.has("-r"))
		}
	}
}

func gitCheckout(c *invocation) {
	o := parse(c.args, "-b -B --orphan --pathspec-from-file")
	var source string
	paths := o.operands
	if o.dashes > 0 || o.dashes < 0 && len(paths) > 0 && c.entry(paths[0]) == nil && !strings.ContainsAny(paths[0], "*?:") {
		source, paths = paths[0], paths[1:]
	}
	switch {
	case o.selective():
	case len(paths) > 0 && source != "":
		c.restore(source, paths, Tracked)
	case len(paths) == 1 && o.dashes < 0:
		c.sweep(Sweep{Pathspecs: paths, Changes: Unstaged, Unless: paths[0]})
	case len(paths) > 0:
		c.restore("", paths, Unstaged)
	case o.has("-f", "--force"):
		c.sweep(Sweep{Changes: Tracked})
	}
}

func gitRestore(c *invocation) {
	o := parse(c.args, "-s --source --pathspec-from-file")
	staged := o.has("-S", "--staged")
	c.unstaged = c.unstaged || staged
	if o.selective() || len(o.operands) == 0 || staged && !o.has("-W", "--worktree") {
		return
	}
	changes, source := Unstaged, o.value("-s", "--source")
	if staged || source != "" {
		changes = Tracked
	}
	c.restore(source, o.operands, changes)
}

// restore undoes changes. Taking a file from another commit is an edit besides.
func (sh *shell) restore(source string, paths []string, changes Changes) {
	sh.sweep(Sweep{Pathspecs: paths, Changes: changes})
	if source != "" && source != "HEAD" && source != "@" {
		sh.rewrite(sh.rooted(paths))
	}
}

func gitClean(c *invocation) {
	o := parse(c.args, "-e --exclude")
	if o.selective() || o.has("-n", "-i", "-X") {
		return
	}
	s := Sweep{Pathspecs: o.operands, Changes: UntrackedFiles}
	if len(o.operands) > 0 || o.has("-d") {
		s.Changes = Untracked
	}
	if len(o.operands) == 0 {
		s.Pathspecs = []string{"."}
	}
	for _, spared := range o.values("-e", "--exclude") {
		spared = strings.Trim(spared, "/")
		s.Pathspecs = append(s.Pathspecs, ":(exclude)"+spared, ":(exclude)*/"+spared, ":(exclude)*/"+spared+"/*")
	}
	c.sweep(s)
}

func gitStash(c *invocation) {
	o := parse(c.args, "-m --message --pathspec-from-file")
	s := Sweep{Changes: Tracked}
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
	c.sweep(s)
}

func gitAdd(c *invocation) {
	o := parse(c.args, "--pathspec-from-file")
	s := Sweep{Pathspecs: o.operands, Changes: Unstaged | Untracked}
	if o.has("-u", "--update") {
		s.Changes = Unstaged
	}
	whole := o.has("-A", "--all", "-u", "--update")
	if !o.selective() && !o.has("-n", "-i", "-e", "-N", "--intent-to-add", "--refresh") && (whole || len(o.operands) > 0) {
		first := len(c.Sweeps)
		if c.sweep(s); len(c.Sweeps) > first {
			c.added = append(c.added, first)
		}
	}
}

func gitCommit(c *invocation) {
	o := parse(c.args, "-m -F -C -c -t -S? -u? --message --file --reuse-message --reedit-message --template "+
		"--author --date --cleanup --fixup --squash --trailer --pathspec-from-file")
	only := o.has("-o", "--only") || len(o.operands) > 0 && !o.has("-i", "--include")
	if o.selective() || o.has("--short", "--porcelain") {
		return
	}
	if len(o.operands) > 0 || o.has("-a", "--all") {
		c.sweep(Sweep{Pathspecs: o.operands, Changes: Tracked, Commit: true})
	}
	if only {
		return
	}
	for _, i := range c.added {
		c.Sweeps[i].Commit = true
	}
	if c.added = nil; !o.has("-a", "--all") && !c.unstaged {
		c.sweep(Sweep{Changes: Staged, Commit: true})
	}
}
