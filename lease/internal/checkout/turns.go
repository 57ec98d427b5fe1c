package checkout

import (
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// Turns says, for each live session whose hooks have run in one of some worktrees,
// whether it is in a turn. The keys are agents' names.
func Turns(v *state.View, worktrees []gitrepo.Worktree) map[string]bool {
	turns := map[string]bool{}
	for _, w := range worktrees {
		for who, p := range decodeActivity(activityIn(memo.At(w.GitDir)).Bytes()).Present {
			if name, live := v.SessionName(who.session()); live {
				turns[name] = turns[name] || p.inTurn(v.Now)
			}
		}
	}
	return turns
}
