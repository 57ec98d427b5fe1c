package shell

import "slices"

func gitAdd(c *invocation) {
	o := parse(c.args, "--pathspec-from-file")
	s := Discard{Pathspecs: o.operands, Changes: Unstaged | Untracked, Keeps: true}
	if o.has("-u", "--update") {
		s.Changes = Unstaged
	}
	whole := o.has("-A", "--all", "-u", "--update")
	if !o.selective() && !o.has("-n", "-i", "-e", "-N", "--intent-to-add", "--refresh") && (whole || len(o.operands) > 0) {
		first := len(c.Discards)
		if c.discard(s); len(c.Discards) > first {
			c.added = append(c.added, first)
		}
	}
}

func gitCommit(c *invocation) {
	o := parse(c.args, "-m -F -C -c -t -S? -u? --message --file --reuse-message --reedit-message --template "+
		"--author --date --cleanup --fixup --squash --trailer --pathspec-from-file")
	only := o.has("-o", "--only") || len(o.operands) > 0 && !o.has("-i", "--include")
	if o.has("-h", "--dry-run", "--short", "--porcelain") {
		return
	}
	c.commit(o.has("--amend"))
	c.Commits = true
	if o.selective() {
		return
	}
	if len(o.operands) > 0 || o.has("-a", "--all") {
		s := Discard{Dir: c.dir, Pathspecs: o.operands, Changes: Tracked, Keeps: true, Commit: true}
		c.discard(s)
		c.committed = append(c.committed, s)
	}
	for _, i := range c.added {
		s := &c.Discards[i]
		s.Commit = s.Commit || !only
		if !c.unstaged && len(c.spared) == 0 && (!only || slices.Equal(s.Pathspecs, o.operands)) && c.spend(1) {
			c.committed = append(c.committed, *s)
		}
	}
	if only {
		return
	}
	c.added = nil
	if !o.has("-a", "--all") && !c.unstaged {
		c.discard(Discard{Pathspecs: c.spared, Changes: Staged, Keeps: true, Commit: true})
	}
}

// uncommitted narrows a discard to what the command has not committed before it. The rest
// is still saved, since a commit can fail.
func (sh *shell) uncommitted(s Discard) Discard {
	for _, taken := range sh.committed {
		if s.Keeps || !sh.spend(1) {
			break
		}
		there := sh.in(taken.Dir)
		if there.toplevel() != sh.toplevel() {
			continue
		}
		sh.risk()
		switch changes := taken.Changes | Staged; {
		case len(taken.Pathspecs) == 0:
			s.Changes &^= changes
		case s.Changes&(Tracked|Untracked)&^changes == 0:
			for _, name := range slices.DeleteFunc(slices.Clone(taken.Pathspecs), there.magic) {
				s.Pathspecs = append(slices.Clip(s.Pathspecs), ":(exclude,literal)"+there.path(name))
			}
		}
	}
	return s
}

func gitReset(c *invocation) {
	o := parse(c.args, "--pathspec-from-file")
	if o.has("--hard") {
		c.discard(Discard{Changes: Tracked})
	} else if o.has("--merge") {
		c.discard(Discard{Changes: Staged})
	}
	commit, paths := c.commitAndPaths(o)
	if !o.has("--soft") {
		c.unstage(paths)
	}
	if commit != "" && commit != "HEAD" && len(paths) == 0 && !o.selective() {
		c.moveHead(Move{Onto: commit})
	}
}

// unstage keeps paths, or with none everything, out of the next commit.
func (sh *shell) unstage(paths []string) {
	sh.unstaged = sh.unstaged || len(paths) == 0
	for _, name := range paths {
		if path := sh.path(name); known(path) && !sh.magic(name) {
			sh.spared = append(sh.spared, ":(exclude,literal)"+path)
		} else {
			sh.unstaged = true
		}
	}
}
