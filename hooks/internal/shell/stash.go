package shell

import (
	"slices"
	"strconv"
	"strings"
)

func gitStash(c *invocation) {
	o := parse(c.args, "-m --message --pathspec-from-file")
	verb, operands := "push", o.operands
	if len(operands) > 0 && o.dashes != 0 {
		verb, operands = operands[0], o.rest()
	}
	switch verb {
	case "push":
		c.pushStash(o, operands)
	case "save":
		c.pushStash(o, nil)
	case "clear":
		c.useStash(StashStep{All: true, Removes: true})
	case "branch":
		if len(operands) > 0 {
			c.moveHead(Move{Switch: true, Branch: operands[0]})
			c.Reach = Anything
			c.useEntry(operands[1:], true)
		}
	case "pop", "apply", "drop":
		c.mayWriteIf(verb != "drop")
		c.useEntry(operands, verb != "apply")
	}
}

func (sh *shell) pushStash(o options, pathspecs []string) {
	if sh.picksItsOwn(o) {
		return
	}
	s := Discard{Dir: sh.dir, Pathspecs: pathspecs, Changes: Tracked}
	if o.has("-S", "--staged") {
		s.Changes = Staged
	} else if o.has("-u", "-a", "--include-untracked", "--all") {
		s.Changes |= Untracked
	}
	sh.discard(s)
	sh.useStash(StashStep{Push: new(sh.uncommitted(s)), Written: slices.Clip(sh.Writes)})
}

// useEntry records a use of the entry that operands name, or else of the newest.
func (sh *shell) useEntry(operands []string, removes bool) {
	step := StashStep{Removes: removes, Named: len(operands) > 0}
	if step.Named {
		name := strings.TrimPrefix(operands[0], "refs/")
		n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(name, "stash@{"), "}"))
		if step.Entry = n; n < 0 || err != nil && name != "stash" {
			return
		}
	}
	sh.useStash(step)
}

func (sh *shell) useStash(step StashStep) {
	step.Dir = sh.dir
	if sh.entry(".") != nil {
		sh.Stashes = append(sh.Stashes, step)
	}
}

func gitReflog(c *invocation) {
	o := parse(c.args, "")
	if len(o.operands) < 2 || o.has("-n", "--dry-run") || !strings.HasPrefix(strings.TrimPrefix(o.operands[1], "refs/"), "stash") {
		return
	}
	switch o.operands[0] {
	case "delete":
		c.useEntry(o.rest(), true)
	case "expire", "drop":
		c.useStash(StashStep{All: true, Removes: true})
	}
}
