package replica

import (
	"slices"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

func agent(name string) ledger.Actor { return ledger.Actor{Name: name, Chosen: true} }

func globs(text string) []pattern.Pattern { return []pattern.Pattern{pattern.MustParse(text)} }

// do makes a decision on the remote's newest version, and pushes it.
func (w *world) do(m *machine, decide func(*ledger.Ledger, time.Time)) {
	w.fetch(m)
	w.update(m, func(l *ledger.Ledger, now time.Time) bool { decide(l, now); return true })
	w.sync(m)
}

// ask claims a glob for ten minutes, and queues under the agent's name if it is denied.
func (w *world) ask(m *machine, name, glob string) {
	w.do(m, func(l *ledger.Ledger, now time.Time) {
		c := ledger.Claim{Patterns: globs(glob), TTL: 10 * time.Minute, Ticket: name, Since: now}
		if _, conflicts, _ := l.Claim(agent(name), c, now); len(conflicts) > 0 {
			if err := l.Refuse(agent(name), c, conflicts, now); err != nil {
				w.Fatal(err)
			}
		}
	})
}

// wantQueue lets time pass, and checks whom a machine then takes to be waiting.
func (w *world) wantQueue(m *machine, after time.Duration, want ...string) {
	w.Helper()
	w.now = w.now.Add(after)
	w.fetch(m)
	var got []string
	for _, r := range w.update(m, func(*ledger.Ledger, time.Time) bool { return false }).Waiters {
		got = append(got, r.Agent)
	}
	if !slices.Equal(got, want) {
		w.Errorf("the queue is %v, want %v", got, want)
	}
}

// In each case, bob and then carol queue behind alice, and never push again.
func TestAWaiterKeepsItsPlaceUntilItMissesItsTurn(t *testing.T) {
	const almost = ledger.WaiterTurn - time.Second
	renew := func(l *ledger.Ledger, now time.Time) {
		l.Renew(agent("alice"), ledger.Renewal{TTL: time.Hour}, now)
	}
	for name, then := range map[string]func(w *world, holder *machine){
		"a release": func(w *world, holder *machine) {
			w.wantQueue(holder, 9*time.Minute, "bob", "carol")
			w.do(holder, func(l *ledger.Ledger, _ time.Time) { l.Leases.Remove(l.Leases.All()...) })
			w.wantQueue(holder, almost, "bob", "carol")
			w.ask(holder, "dave", "other") // which must not prolong the turn
			w.wantQueue(holder, time.Second, "carol")
			w.wantQueue(holder, ledger.WaiterTurn)
		},
		"an expiry": func(w *world, holder *machine) {
			w.wantQueue(holder, 10*time.Minute+ledger.MaxSkew+almost, "bob", "carol")
			w.wantQueue(holder, time.Second, "carol")
		},
		"a renewal": func(w *world, holder *machine) {
			w.do(holder, renew)
			w.wantQueue(holder, ledger.WaiterTerm-time.Second, "bob", "carol")
			w.do(holder, renew)
			w.wantQueue(holder, time.Second)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 0, 0, 0)
			w.ask(w.clones[0], "alice", "src/a.go")
			w.ask(w.clones[1], "bob", "src/**")
			w.ask(w.clones[2], "carol", "src/b.go")
			then(w, w.clones[0])
		})
	}
}

func TestAWaiterForAnAutomaticClaimKeepsItsPlace(t *testing.T) {
	w := newWorld(t, 0, 0)
	w.do(w.clones[0], func(l *ledger.Ledger, now time.Time) {
		if err := l.ClaimEdit(agent("alice"), globs("src/a.go"), false, now); err != nil {
			t.Fatal(err)
		}
	})
	w.ask(w.clones[0], "bob", "src/**")
	w.ask(w.clones[1], "carol", "other") // from a machine that sees nothing in bob's way
	w.wantQueue(w.clones[1], 9*time.Minute, "bob")
}
