package checkout

import (
	"context"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/lines"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/saved"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// What follows is for someone who only looks on. It takes no lock, and changes nothing.

// Turns says, for each live session whose hooks have run in one of some worktrees,
// whether it is in a turn. The keys are agents' names.
func Turns(v *state.View, worktrees []gitrepo.Worktree) map[string]bool {
	turns := map[string]bool{}
	for _, w := range worktrees {
		a := decodeActivity(activityIn(memo.At(w.GitDir)).Bytes())
		for who, p := range a.Present {
			inLongCommand := v.Now.Sub(p.Working) < time.Hour && slices.ContainsFunc(a.Calls, func(c *call) bool {
				return c.By == who && c.Command != nil && c.running() && !c.Unsure
			})
			if name, live := v.SessionName(who.session()); live {
				turns[name] = turns[name] || p.inTurn(v.Now) || inLongCommand
			}
		}
	}
	return turns
}

// UncommittedLines returns, by the name of each live session that has some in a file, its
// uncommitted lines. It returns none if the file has changed since a hook last saw it.
func UncommittedLines(ctx context.Context, v *state.View, repo *gitrepo.Repo, file string) map[string]string {
	t := &Tracker{repo: repo, objects: git.NewObjects(repo), records: records{memos: memo.At(repo.GitDir), open: map[saved.Path]*record{}}}
	defer t.objects.Close()
	r := t.records.get(saved.Path(file))
	if stamp, _ := t.stamp(r.Path); stamp != r.Stamp {
		return nil
	}
	_, head := t.head(ctx)
	blame := r.Blame.Since(t.committed(ctx, head, r.Path)).Renamed(func(a string) string {
		name, _ := v.SessionName(author(a).session())
		return name
	})
	found := map[string]string{}
	for _, name := range blame.Authors() {
		found[name] = lines.Format(blame.Ranges(name, 1)) // the first line stands for the file itself
	}
	return found
}
