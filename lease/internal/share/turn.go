package share

import (
	"context"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/refstore"
)

// Of the clones that push at once, all but one fail, and the one that pushed last has
// a head start. So clones that find the remote crowded take turns: each waits for as
// long as those that pushed before it need to push again. That is only a courtesy, and
// the remote still decides who wins.

const (
	// crowdedFor is how long a clone takes turns after the last sign of a crowd.
	crowdedFor = 10 * time.Second
	// maxPause is the longest that a clone waits between two looks at the remote.
	maxPause = 8 * time.Second
)

// awaitTurn lets other clones push on top of base first. It reports whether the remote
// must be fetched again before we push.
func (x *exchange) awaitTurn(ctx context.Context, base refstore.Snapshot) (fetch bool) {
	switch now := x.state.Now(); {
	case x.waitedAt != "" && x.waitedAt == base.Commit:
		return false // they have had their chance
	case x.waitedAt != "" || x.conn.outrun:
		x.crowded().Touch(now)
	case !x.standing.Hogging && !x.crowded().Within(crowdedFor, now):
		return false
	}
	if x.Hook {
		return false
	}
	if !x.conn.reached {
		return true // in a crowd, a version from the cache is seldom the newest
	}
	turns := x.standing.Ahead
	if x.standing.Hogging {
		turns = max(turns, 1)
	}
	pause := min(time.Duration(turns)*x.conn.quickest*3/2, maxPause)
	if deadline, _ := ctx.Deadline(); pause == 0 || time.Until(deadline) < 3*pause {
		return false
	}
	x.waitedAt = base.Commit
	_ = state.Sleep(ctx, pause) // the fetch finds out if ctx has ended
	return true
}

// rivals guesses from our losses how many clones are racing us out of turn. It makes
// little of those that pushed after us, so that the longest wait has the best chance.
func (x *exchange) rivals(losses int) int { return max(min(losses, x.standing.Older), losses/3) }
