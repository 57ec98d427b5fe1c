package replica

import (
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

func TestStanding(t *testing.T) {
	for _, c := range []struct {
		pushes string // by whom, oldest first; we are a
		age    time.Duration
		want   Standing
	}{
		{"bcd", 0, Standing{}},
		{"abcd", 0, Standing{}},
		{"bcad", 0, Standing{Ahead: 2, Older: 2}},
		{"bcda", 0, Standing{Ahead: 3, Older: 3}},
		{"bcda", time.Hour, Standing{Older: 3}},
		{"bcdacdacda", 0, Standing{Ahead: 2, Older: 3}}, // b seems to have stopped
		{"b" + strings.Repeat("ca", 20), 0, Standing{Ahead: 1, Older: 1}},
		{"aaaa", 0, Standing{}},
		{"baaa", 0, Standing{Ahead: 1, Older: 1}},
		{"baaaa", 0, Standing{Ahead: 1, Older: 1, Hogging: true}},
		{"baaaa", time.Minute, Standing{Older: 1}},
	} {
		now, remote := time.Now(), new(ledger.Ledger)
		remote.Clones = map[string]ledger.Mark{}
		for _, clone := range c.pushes {
			remote.Seq++
			remote.Clones[string(clone)] = ledger.Mark{Seq: remote.Seq, At: now.Add(-c.age)}
		}
		if got := StandingOf(remote, "a", now); got != c.want {
			t.Errorf("%s, %s ago: got %+v, want %+v", c.pushes, c.age, got, c.want)
		}
	}
}
