package shell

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
	if o.has("--amend") {
		c.moveHead(Move{Onto: "HEAD^@"})
	}
	if c.Commits, c.moved = true, true; o.selective() {
		return
	}
	if len(o.operands) > 0 || o.has("-a", "--all") {
		c.discard(Discard{Pathspecs: o.operands, Changes: Tracked, Keeps: true, Commit: true})
	}
	if only {
		return
	}
	for _, i := range c.added {
		c.Discards[i].Commit = true
	}
	if c.added = nil; !o.has("-a", "--all") && !c.unstaged {
		c.discard(Discard{Pathspecs: c.spared, Changes: Staged, Keeps: true, Commit: true})
	}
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
