package replica

import (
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
		{"bcad", 0, Standing{Ahead: 2}},
		{"bcda", 0, Standing{Ahead: 3}},
		{"bcda", time.Hour, Standing{}},
		{"bcdacda", 0, Standing{Ahead: 2}}, // b has stopped
		{"aaaaaaaa", 0, Standing{}},
		{"baaaaaaa", 0, Standing{}},
		{"baaaaaaaa", 0, Standing{Hogging: true}},
		{"baaaaaaaa", time.Minute, Standing{}},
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
