package replay

import (
	"testing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// TestLikelyNotices is TestRealMerges between two clones. Neither commits or pushes its
// side, so each knows of the other's only what is published.
func TestLikelyNotices(t *testing.T) {
	s := replayMerges(t, realHistory(t), twoClones)
	told := s.atEdit + s.atTurnEnd
	t.Log(s)
	t.Logf("%d of %d conflicts were told, and %d of %d notices were right", told, s.conflicts, told, told+s.wrong+s.undone)
	if 10*told < 9*s.conflicts || 10*told < 9*(told+s.wrong+s.undone) || told == 0 {
		t.Error("the target is 90% of each")
	}
}

func TestMergeReplayBetweenClones(t *testing.T) {
	t.Parallel()
	got := replayMerges(t, knownHistory(t), twoClones)
	if want := (score{merges: 1, diverged: 1, replayed: 1, bothChanged: 3, conflicts: 2, atEdit: 2}); got != want {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func twoClones(t *testing.T, store *gittest.Repo) *stage {
	s := &stage{bare: borrowing(t, store), clones: []*gittest.Repo{borrowing(t, store), borrowing(t, store)}}
	for _, clone := range s.clones {
		clone.Git("remote", "add", "origin", s.bare.Dir)
	}
	s.first, s.second = s.clones[0].Worktree("first"), s.clones[1].Worktree("second")
	return s
}

// publish has one agent write a commit's files in a turn, and the other's clone learn of that.
func publish(writer, reader *agent, commit string) {
	for _, a := range []*agent{writer, reader} {
		rig.Check(a.t, a.board(a.options()).Share(a.t.Context(), "origin", ""))
	}
	writer.startTurn()
	writer.shell("git read-tree -u --reset " + commit)
	writer.endTurn()
	syncInTurn(writer, reader)
}

// leave ends one agent's session, and has the other's clone learn of its work.
func leave(writer, reader *agent) {
	writer.hook("SessionEnd", "", nil)
	syncInTurn(writer, reader)
}

func syncInTurn(agents ...*agent) {
	for _, a := range agents {
		rig.Check(a.t, a.board(a.options()).Sync(a.t.Context()))
	}
}
