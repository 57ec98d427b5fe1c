package shell

import "slices"

// reads reports whether a program changes no file, whatever its arguments.
func reads(name string) bool {
	switch baseName(name) {
	case "cat", "head", "tail", "less", "nl", "wc", "cut", "tr", "column", "jq", "od", "strings", "diff", "cmp", "comm",
		"grep", "egrep", "fgrep", "rg", "ag", "ls", "stat", "file", "du", "df", "realpath", "readlink", "basename", "dirname",
		"echo", "print", "printf", "seq", "test", "[", ":", "true", "false", "exit", "set", "sleep", "date", "pwd", "which", "type",
		"printenv", "whoami", "id", "uname", "ps", "md5sum", "sha1sum", "sha256sum":
		return true
	}
	return false
}

func (sh *shell) mayWriteIf(may bool) {
	if may {
		sh.Reach = Anything
	}
}

func find(c *invocation) {
	for i, arg := range c.args {
		switch arg {
		case "-delete":
			c.runsOnUnknownFiles([]string{"rm"})
		case "-exec", "-execdir", "-ok", "-okdir":
			c.runsOnUnknownFiles(c.args[i+1:])
		case "-fprint", "-fprint0", "-fprintf", "-fls":
			c.Reach = Anything
		}
	}
}

func xargs(c *invocation) {
	c.runsOnUnknownFiles(parse(c.args, "+ -I -n -P -d -L -s -a -E").operands)
}

func (sh *shell) runsOnUnknownFiles(line []string) {
	if len(line) == 0 || reads(line[0]) {
		return
	}
	if sh.Reach = Anything; slices.Contains([]string{"rm", "mv", "git"}, baseName(line[0])) {
		sh.risk()
	}
}

// gitReads reports whether a git command leaves the checkout's files, HEAD and the stash as they are.
func gitReads(name string, args []string) bool {
	switch name {
	case "status", "log", "diff", "show", "blame", "grep", "shortlog", "describe", "ls-files", "ls-tree", "ls-remote", "cat-file",
		"rev-parse", "rev-list", "merge-base", "for-each-ref", "show-ref", "check-ignore", "fetch", "remote", "config", "tag", "version":
		return !parse(args, "").has("--output")
	case "branch":
		return !parse(args, "").has("-m", "-M", "--move")
	case "dibs":
		return len(args) > 0 && slices.Contains([]string{"status", "list", "check", "claim", "release", "note", "notes", "why", "log", "whoami", "conflicts"}, args[0])
	}
	return false
}
