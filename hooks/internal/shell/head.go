package shell

import (
	"cmp"
	"slices"
	"strings"
)

// moveHead records m. Once the command has moved HEAD, a revision such as HEAD~ no longer
// means what it does now, and most often means the command's own commit.
func (sh *shell) moveHead(m Move) {
	if sh.moved || !known(m.Onto) {
		m.Onto = ""
	}
	if m.Dir = sh.dir; sh.entry(".") != nil && (m.Switch || m.Onto != "") {
		sh.Moves = append(sh.Moves, m)
	}
	sh.moved = true
}

func gitSwitch(c *invocation) {
	o := parse(c.args, "-c -C --create --force-create --orphan --conflict")
	if o.has("--discard-changes") {
		c.discard(Discard{Changes: Tracked})
	}
	if !o.has("-h") {
		c.checkOut(o, cmp.Or(append(o.operands, "")...), "-c --create", "-C --force-create")
	}
}

// checkOut follows a checkout or a switch that names no files. The last two arguments are
// its options that create a branch, and that create or reset one.
func (sh *shell) checkOut(o options, target, create, reset string) {
	if o.has("-f", "--force") {
		sh.discard(Discard{Changes: Tracked})
	} else if o.has("-m", "--merge") {
		sh.risk()
	}
	m := Move{Switch: true, Branch: o.value(append(strings.Fields(create), "--orphan")...)}
	switch name := o.value(strings.Fields(reset)...); {
	case name != "":
		m.Branch, m.Onto = name, target
	case m.Branch != "", o.has("-d", "--detach"):
	case target == "":
		return
	default:
		m.Branch, m.OrFile = target, create == "-b" && o.dashes < 0
	}
	sh.moveHead(m)
}

func gitRebase(c *invocation) {
	o := parse(c.args, "--onto -s -X -x --exec --strategy --strategy-option")
	switch {
	case o.has("--abort", "--skip"):
		c.discard(Discard{Changes: Unstaged}) // what is staged is the rebase's own work
		return
	case o.has("--continue", "--quit", "--edit-todo", "--show-current-patch", "-h"):
		return
	case o.has("--autostash"):
		c.risk()
	}
	m := Move{Switch: len(o.operands) == 2}
	if m.Switch {
		m.Branch = o.operands[1]
	}
	// A plain rebase replays every commit, and so loses none.
	if o.has("-i", "--interactive", "--autosquash") {
		m.Onto = cmp.Or(append(o.operands, "@{upstream}")...)
	}
	c.moveHead(m)
}

func gitBisect(c *invocation) {
	if len(c.args) > 0 && !slices.Contains([]string{"log", "view", "visualize", "terms", "help", "reset"}, c.args[0]) && !slices.Contains(c.args, "--no-checkout") {
		c.moveHead(Move{Switch: true})
	}
}

func gitSymbolicRef(c *invocation) {
	if o := parse(c.args, "-m"); len(o.operands) == 2 && o.operands[0] == "HEAD" {
		c.moveHead(Move{Switch: true, Branch: strings.TrimPrefix(o.operands[1], "refs/heads/")})
	}
}

func gitUpdateRef(c *invocation) {
	o := parse(c.args, "-m")
	if len(o.operands) > 0 && o.operands[0] == "refs/stash" && o.has("-d") {
		c.useStash(StashStep{All: true, Removes: true})
	}
	if len(o.operands) < 2 || o.has("-d") {
		return
	}
	if branch, ok := strings.CutPrefix(o.operands[0], "refs/heads/"); ok || branch == "HEAD" {
		c.moveHead(Move{Branch: branch, Onto: o.operands[1]})
	}
}

func gh(c *invocation) {
	c.Reach = Anything
	if len(c.args) > 2 && c.args[0] == "pr" && c.args[1] == "checkout" {
		c.moveHead(Move{Switch: true})
	}
}
