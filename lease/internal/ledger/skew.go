package ledger

import (
	"maps"
	"slices"
	"time"
)

// MaxSkew is the most that two machines' clocks may differ.
const MaxSkew = 30 * time.Second

// leeway is how long another machine's lease is respected after its expiry, in
// case our clock is ahead of its holder's. Whoever chose a short term did not
// mean others to wait many times as long.
func (r *Record) leeway() time.Duration {
	return min(MaxSkew, r.term()/10)
}

// Skew returns a clone whose clock disagrees with ours by more than MaxSkew,
// judged from the remote's ledger, and by how much it is at least ahead of ours
// (or, if negative, behind). A push cannot have happened after now, nor before
// one that it followed.
func (l *Ledger) Skew(self string, now time.Time) (clone string, ahead time.Duration) {
	ours, pushed := l.Clones[self]
	for _, id := range slices.Sorted(maps.Keys(l.Clones)) {
		switch m := l.Clones[id]; {
		case id == self:
		case m.At.Sub(now) > MaxSkew:
			return id, m.At.Sub(now)
		case pushed && m.Seq < ours.Seq && m.At.Sub(ours.At) > MaxSkew,
			pushed && m.Seq > ours.Seq && ours.At.Sub(m.At) > MaxSkew:
			return id, m.At.Sub(ours.At)
		}
	}
	return "", 0
}
