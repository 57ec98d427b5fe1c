package replica

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

// A Standing is one clone's place among those that push to the remote.
type Standing struct {
	Ahead int // the clones that are still pushing, and have gone longer without a push
	Older int // those too that seem to have stopped, but may only have been losing
	// Hogging is set for a clone that has just made a run of pushes. No one else can get a
	// fetch and a push in between those, and it would never find that out by losing.
	Hogging bool
}

const (
	maxRun   = 4               // pushes
	runBreak = 3 * time.Second // between two of them
)

// StandingOf reads a clone's standing from the order of the clones' last pushes.
func StandingOf(remote *ledger.Ledger, self string, now time.Time) (s Standing) {
	newestFirst := slices.SortedFunc(maps.Keys(remote.Clones), func(a, b string) int {
		return cmp.Compare(remote.Clones[b].Seq, remote.Clones[a].Seq)
	})
	place := slices.Index(newestFirst, self)
	if place < 0 {
		return s
	}
	if place == 0 && len(newestFirst) > 1 {
		ours, next := remote.Clones[self], remote.Clones[newestFirst[1]]
		s.Hogging = (ours.Seq-next.Seq)%maxRun == 0 && now.Sub(ours.At) < runBreak
	}
	for later := place + 1; later < len(newestFirst); later++ {
		// While clones take turns, each pushes once between two pushes of another.
		// One that has been passed by more than a run has probably stopped.
		m := remote.Clones[newestFirst[later]]
		passed := remote.Seq - m.Seq - int64(later)
		if passed <= maxRun && now.Sub(m.At) < 2*ledger.MaxSkew {
			s.Ahead++
		}
		if passed <= 8*maxRun {
			s.Older++
		}
	}
	return s
}
