package mcp

import (
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestAnyCallTellsOfAConflictOnce(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	ann, bob := r.Worktree("ann"), r.Worktree("bob")
	ann.Write("a.txt", "ann\n")
	ann.Commit("ann")
	a := serve(t, ann.Dibs("mcp"))
	a.call("dibs_status", nil)
	bob.Write("a.txt", "bob\n")
	bob.Commit("bob")
	a.want("dibs_status", nil, "You are ann", "conflict: your change to a.txt:1 will not merge with bob's", "yours came first")
	if again := a.call("dibs_status", nil); strings.Contains(again.text, "conflict:") {
		t.Errorf("told again: %s", again.text)
	}
}
