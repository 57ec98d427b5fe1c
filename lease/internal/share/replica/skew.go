package replica

import (
	"maps"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

// Skew returns a clone whose clock disagrees with ours by more than MaxSkew,
// judged from the remote's ledger, and by how much it is at least ahead of ours
// (or, if negative, behind). A push cannot have happened after now, nor before
// one that it followed.
func Skew(remote *ledger.Ledger, self string, now time.Time) (clone string, ahead time.Duration) {
	ours, pushed := remote.Clones[self]
	for _, id := range slices.Sorted(maps.Keys(remote.Clones)) {
		switch m := remote.Clones[id]; {
		case id == self:
		case m.At.Sub(now) > ledger.MaxSkew:
			return id, m.At.Sub(now)
		case pushed && m.Seq < ours.Seq && m.At.Sub(ours.At) > ledger.MaxSkew,
			pushed && m.Seq > ours.Seq && ours.At.Sub(m.At) > ledger.MaxSkew:
			return id, m.At.Sub(ours.At)
		}
	}
	return "", 0
}
