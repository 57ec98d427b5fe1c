package shell

import (
	"cmp"
	"slices"
	"strings"
)

// moveHead records m, with its revisions as they would be put now.
func (sh *shell) moveHead(m Move) {
	h := sh.head()
	onto, replays := h.resolve(m.Onto), h.resolve(m.Replays)
	if m.Switch {
		h.switchTo(m.Branch)
	} else {
		m.Branch = cmp.Or(m.Branch, h.branch)
	}
	if m.Onto != "" {
		from := h.tip()
		if m.Switch || m.Branch == h.branch {
			h.moveTo(onto)
		}
		m.Onto, m.Replays = onto.at, replays.at
		if onto.at == from.at || !known(onto.at+replays.at+m.Branch) {
			m.Onto, m.Replays = "", ""
		}
	}
	sh.addMove(m)
}

func (sh *shell) addMove(m Move) {
	m.Dir = sh.dir
	if sh.entry(".") != nil && (m.Switch || m.Onto != "") {
		sh.Moves = append(sh.Moves, m)
	}
	if m.Switch {
		sh.maySwitch()
	}
	if m.Switch && known(m.Branch) && m.Branch != "-" {
		sh.Destination = m.Branch
	}
}

// commit follows a new commit, which with amend takes the place of the last.
func (sh *shell) commit(amend bool) {
	h := sh.head()
	switch t := h.tip(); {
	case !amend:
		h.moveTo(tip{t.at, t.made + 1})
	case t.made == 0 && known(t.at+h.branch):
		sh.addMove(Move{Branch: h.branch, Onto: t.at + "^@"}) // its parents, of which it may have none
		h.moveTo(tip{t.at + "~", 1})
	}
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
	if m.OrFile && !known(target) && !strings.HasPrefix(target, printedCommit) {
		sh.risk() // it is as likely to be a file
		sh.maySwitch()
		return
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
	if o.has("--root") {
		o.operands = append([]string{noCommit}, o.operands...)
	}
	m, upstream := Move{Switch: len(o.operands) == 2}, cmp.Or(append(o.operands, "@{upstream}")...)
	if m.Switch {
		m.Branch = o.operands[1]
	}
	// A plain rebase replays every commit, and so loses none.
	switch onto := o.value("--onto"); {
	case o.has("-i", "--interactive", "--autosquash"):
		m.Onto = cmp.Or(onto, upstream)
	case onto != "":
		m.Onto, m.Replays = onto, upstream
	}
	c.moveHead(m)
	if m.Onto != "" {
		c.head().moveTo(tip{at: unknown})
	} else {
		c.replay()
	}
}

// noCommit is a revision after which all of a branch's commits come.
const noCommit = "@^{tree}"

// replay follows a command that leaves the same changes at the tip, if perhaps as new commits.
func (sh *shell) replay() {
	h := sh.head()
	h.moveTo(h.tip())
}

// gitPull takes it that there is nothing to merge, or else an amendment after it could never be judged.
func gitPull(c *invocation) {
	if parse(c.args, "").has("--autostash") {
		c.risk()
	}
	c.replay()
}

// maySwitch follows a command after which the branch may have another name, but that takes it from no one for sure.
func (sh *shell) maySwitch() { sh.Switches, sh.Destination = true, "" }

func gitBisect(c *invocation) {
	if slices.Contains(c.args, "reset") {
		c.maySwitch()
	}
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
		c.moveHead(Move{Branch: strings.TrimPrefix(branch, "HEAD"), Onto: o.operands[1]})
	}
}

func gh(c *invocation) {
	c.Reach = Anything
	if len(c.args) > 2 && c.args[0] == "pr" && c.args[1] == "checkout" {
		c.moveHead(Move{Switch: true})
	}
}

// MayUndo reports whether the command says in any way that it takes uncommitted changes away.
func (e Effects) MayUndo() bool {
	return len(e.AtRisk)+len(e.Moves) > 0 || slices.ContainsFunc(e.Discards, func(s Discard) bool { return !s.Keeps })
}
