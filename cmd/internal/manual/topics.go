package main

// writeTopics writes what belongs to no one command.
func writeTopics(p page) {
	p.section("Exit codes")
	p.list(entry{"Code", "Meaning"}, []entry{
		{"0", "Done, or free."},
		{"1", "An error, including a mistake in the command line."},
		{"2", "Denied, held, in conflict or in violation. Also a failed `verify`, a refused `land`, and a `prune` that keeps what you named."},
	})
	p.paragraph("`run` exits as its command does. A hook that cannot do its job warns and exits 0.")

	p.section("Patterns")
	p.paragraph("A pattern is a path or a glob, relative to the current folder. Quote a glob: " +
		"one that the shell has expanded covers only the files that exist now.")
	p.list(entry{"Pattern", "Meaning"}, []entry{
		{"src/auth/", "The folder and all that is in it. One that exists needs no slash."},
		{"docs/new.md", "A path that exists in no worktree is a file if it has an extension, else a folder."},
		{":/README.md", "From the repository's root. An absolute path in any worktree works too."},
		{"*", "Any characters within one segment of a path."},
		{"**", "Any number of segments, or none."},
		{"?", "One character, other than a slash."},
		{"[a-z]", "One of these characters; `[!a-z]` is any other but a slash."},
		{"{a,b}", "Either alternative."},
		{`\*`, "The character itself."},
	})
	p.paragraph("Some real names look like globs. If a folder `app/[id]/` exists, that pattern means only that folder. " +
		"Otherwise `[id]` covers both the name `[id]` and the names that it matches as a glob. Comparison ignores letter case and Unicode " +
		"normalization on every system. Two patterns conflict exactly when some path matches both, " +
		"so `src/**/*.go` and `**/*.md` do not.")

	p.section("Settings")
	p.paragraph("Settings are git config keys, as in `git config dibs.ttl 1h`. A committed `.dibs/config`, in the same " +
		"syntax, gives a team's defaults for those marked (team). The others are never read from it, " +
		"so that a repository that you clone cannot make your machine run a command or send data anywhere.")
	p.list(entry{"Key", "Meaning"}, settingEntries())

	p.section("Environment")
	p.list(entry{"Variable", "Meaning"}, variableEntries())

	p.section("Files")
	p.list(entry{"Place", "Meaning"}, []entry{
		{"refs/dibs/", "The leases, notes and journal, as JSON that `git cat-file -p refs/dibs/leases` shows."},
		{".git/dibs/", "Locks, caches, and the saved copies of uncommitted work. Deleting it loses no lease or note."},
		{".dibs/lessons/", "The lessons, for you to commit."},
		{".dibs/config", "The team's settings."},
	})
}

// settingEntries has one entry for each dibs.* key that the code reads.
func settingEntries() []entry {
	return []entry{
		{"dibs.ttl", "(team) How long a claim lasts, up to 24h. The default is `30m`."},
		{"dibs.guard", "(team) What hooks do about another agent's claim: `block` (the default), `warn` or `off`."},
		{"dibs.autoClaim", "(team) A hook claims each file that an agent edits. This says whom that claim stops: " +
			"agents in the same `checkout` (the default), or agents `everywhere`. With `off`, hooks claim nothing."},
		{"dibs.exempt", "(team) A pattern that is never claimed automatically or warned of, besides the common lock files. " +
			"A bare name applies in every folder. It may be repeated; an empty value cancels the earlier values and the exemption of lock files."},
		{"dibs.save", "Whether hooks keep copies of uncommitted work for `recover`: `on` (the default) or `off`."},
		{"dibs.hookTimeout", "How long a hook may take before it leaves out advice, claims and saving, in that order. The default is `2s`. " +
			"Clients end a hook after 15 seconds, whatever this says."},
		{"dibs.tasks", "(team) Whether the first line of a session's first prompt is kept, to show you as its task: `on` (the default) or `off`."},
		{"dibs.unmerged", "(team) What happens when someone else has unmerged changes to a path: " +
			"`warn` (the default), `deny` or `off`."},
		{"dibs.notices", "(team) What hooks tell an agent of others' work: `conflicts` (the default) for changes that will not merge, " +
			"`overlaps` for those and for any other change to a file that it edits, or `off`. If `dibs.unmerged` is `off`, the default is `off` too."},
		{"dibs.ignoreBranches", "(team) A pattern of branches that raise no notices unless they are checked out, " +
			"besides those of update bots, releases and backups. It may be repeated; an empty value cancels the earlier values and those defaults."},
		{"dibs.dormant", "(team) A worktree that has been untouched for this long, or a branch whose last commit is this old, raises no warnings. The default is `72h`."},
		{"dibs.trunk", "(team) The branch where work lands. The default is the remote's HEAD, else `main` or `master`."},
		{"dibs.pool.<name>", "(team) The members among which `--resource <name>` picks a free one: a range such as `3000-3009`, or a list of words."},
		{"dibs.verify", "The shell command that says whether a tree is good, for `verify` and `land`."},
		{"dibs.verifyTimeout", "(team) How long that command may run. The default is `30m`."},
		{"dibs.land", "(team) How `land` puts a branch on trunk: `merge` (the default, which fast-forwards where it can), `squash` or `rebase`."},
		{"dibs.remote", "The remote through which leases are shared. `share` sets it."},
		{"dibs.remoteRef", "The ref on that remote. The default is `refs/dibs/shared`."},
		{"dibs.offline", "What a claim gets when the remote cannot be reached: `provisional` (the default) or `deny`."},
		{"dibs.webhook", "A URL to which each denial, forced release and violation is posted. It may be repeated."},
		{"dibs.binDir", "The folder in which hooks find the program, when PATH leads to npm's launcher or nowhere, as in a graphical git client. " +
			"Installing hooks sets it."},
	}
}

func variableEntries() []entry {
	return []entry{
		{"DIBS_AGENT", "The name to act under, unless `--agent` gives one."},
		{"DIBS_GUARD", "Overrides `dibs.guard`, as in `DIBS_GUARD=warn git commit`."},
		{"DIBS_HOOK_TIMEOUT", "Overrides `dibs.hookTimeout`."},
		{"DIBS_MCP_TOKEN", "The bearer token that `mcp --http` asks for."},
		{"DIBS_RUN", "Set by `run --resource`, so that the claims and runs inside its command inherit its resources. " +
			"It also sets a variable for each pool, such as `DIBS_PORT`."},
		{"DIBS_SESSION", "The id of the session that a command belongs to. OpenCode's plugin sets it, and so should a client that uses `hook generic`. Other clients have variables of their own."},
		{"DIBS_WEB_TOKEN", "The token that `web` asks for, in place of one that it makes up."},
		{"NO_COLOR", "Turns colour off, unless it is empty."},
	}
}
