package checkout

import (
	"testing"

	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state/statetest"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

func TestGroupByWorktreeLeavesOutWhatAlwaysPasses(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Commit("first")
	other, paused := r.Worktree("other"), r.Worktree("paused")
	s := statetest.Open(t, r, "alice")
	statetest.Check(t, memo.Pause(statetest.Open(t, paused, "bob").Repo.Worktree, 0, s.Now()))
	var writes []Write
	for _, path := range []string{"a.go", other.Dir + "/a.go", "./a.go", "b.go", other.Dir, paused.Dir + "/a.go", "../outside.go", ".git/config"} {
		writes = append(writes, Write{Path: path})
	}
	edits, err := GroupByWorktree(t.Context(), s, writes)
	statetest.Check(t, err)
	var got []string
	for _, e := range edits {
		group := e.Place.Checkout
		for _, f := range e.Files {
			group += " " + f.Path
		}
		got = append(got, group)
	}
	statetest.Want(t, got, "main a.go b.go", "other a.go")
}
