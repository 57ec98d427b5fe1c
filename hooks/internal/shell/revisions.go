package shell

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// A head is where a command has taken one checkout's HEAD so far. The guard asks git before
// any of the command has run, so a revision such as HEAD~ has to be put as it would be now.
type head struct {
	branch, previous string         // "" is the branch that the checkout is on now
	tips             map[string]tip // of the branches that have moved
}

// A tip is the commit that a branch is at.
type tip struct {
	at   string // a revision as git would read it now, or unknown
	made int    // how many commits the command has made on top of that
}

func (sh *shell) head() *head {
	if sh.heads == nil {
		sh.heads = map[string]*head{}
	}
	root := sh.toplevel()
	if sh.heads[root] == nil {
		sh.heads[root] = &head{previous: "-", tips: map[string]tip{}}
	}
	return sh.heads[root]
}

// tip takes a branch that has been switched to for the present one, as no other is guarded.
func (h *head) tip() tip { return cmp.Or(h.tips[h.branch], h.tips[""], tip{at: "HEAD"}) }

func (h *head) moveTo(t tip) { h.tips[h.branch] = t }

func (h *head) switchTo(branch string) {
	if branch == "-" {
		h.branch, h.previous = h.previous, h.branch
	} else {
		h.branch, h.previous = cmp.Or(branch, unknown), h.branch
	}
}

// resolve returns what a revision means at this point in the command.
func (h *head) resolve(revision string) tip {
	revision = strings.TrimPrefix(revision, printedCommit)
	t := h.tip()
	switch back, ok := stepsBack(revision); {
	case len(h.tips) == 0:
	case ok && back <= t.made:
		return tip{t.at, t.made - back}
	case ok:
		return tip{at: fmt.Sprintf("%s~%d", t.at, back-t.made)}
	case strings.Contains(revision, "HEAD"):
		return tip{at: unknown}
	}
	return tip{at: revision}
}

// stepsBack reads a revision such as HEAD~2 or @^^, which is HEAD or one of its first parents.
func stepsBack(revision string) (steps int, ok bool) {
	rest, ok := strings.CutPrefix(revision, "HEAD")
	if !ok {
		rest, ok = strings.CutPrefix(revision, "@")
	}
	if count, err := strconv.Atoi(strings.TrimPrefix(rest, "~")); err == nil && rest[0] == '~' {
		return count, ok
	}
	return len(rest), ok && strings.Trim(rest, "^~") == ""
}

// printedCommit comes before a revision whose id a substitution prints. The word stays
// unknown to everything but [head.resolve].
const printedCommit = unknown + "commit-"

// printedBy returns what a substitution prints, if it only asks git for a commit's id.
func printedBy(words []string) string {
	if len(words) < 3 || words[0] != "git" {
		return unknown
	}
	switch operands := parse(words[2:], "").operands; {
	case words[1] == "rev-parse" && len(operands) == 1 && operands[0] != "":
		return printedCommit + operands[0]
	// HEAD has the same commits after the merge base as after the other side.
	case words[1] == "merge-base" && len(operands) == 2 && operands[0] == "HEAD" && operands[1] != "":
		return printedCommit + operands[1]
	case words[1] == "merge-base" && len(operands) == 2 && operands[1] == "HEAD" && operands[0] != "":
		return printedCommit + operands[0]
	}
	return unknown
}
