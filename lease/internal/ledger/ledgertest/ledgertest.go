// Package ledgertest has what the seeded tests of the ledger and of its replicas share.
package ledgertest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/identity"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// AllAlive takes every session and waiter to be running.
var AllAlive = ledger.Liveness{
	Gone:    func(identity.Process) bool { return false },
	Resting: func(string, identity.Process) time.Time { return time.Time{} },
	Waiting: func(string) bool { return true },
	Running: func(string) (running, known bool) { return true, true },
}

// A Step is one random call. It returns what its caller would be told, less ids.
type Step func(l *ledger.Ledger, now time.Time) (answer string, ok bool)

// RandomStep returns a call by one of a few agents, about one of a few files.
func RandomStep(random *rand.Rand) Step {
	files := []string{"src/a.go", "src/b.go", "docs/c.md"}
	globs := append([]string{"src/**", "**/*.md", "SRC/[ab].*"}, files...)
	caller := ledger.Caller{
		Place:   ledger.Place{Checkout: fmt.Sprint("tree", random.IntN(2))},
		Name:    []string{"", "", "alice", "bob"}[random.IntN(4)],
		Direct:  true,
		Process: func(string) identity.Process { return identity.Process{} },
	}
	if n := random.IntN(4); n > 0 {
		caller.Sessions = []identity.Session{{Client: "claude", ID: fmt.Sprint("session", n)}}
		caller.Sub = []string{"", "", "x", "y"}[random.IntN(4)]
	}
	wanted := []pattern.Pattern{pattern.MustParse(globs[random.IntN(3)]), pattern.MustParse(globs[3+random.IntN(3)])}[random.IntN(2):]
	file := []pattern.Pattern{pattern.Literal(files[random.IntN(len(files))])}
	verb, ttl, coin := random.IntN(9), time.Duration(1+random.IntN(30))*time.Minute, random.IntN(2) == 0

	return func(l *ledger.Ledger, now time.Time) (string, bool) {
		l.Expire(AllAlive, now)
		a := l.Identify(caller)
		switch verb {
		case 0, 1:
			granted, conflicts, err := l.Claim(a, ledger.Claim{Patterns: wanted, TTL: ttl, Fixed: coin}, now)
			return fmt.Sprint(granted != nil, len(conflicts)), err == nil
		case 2, 3:
			stopped := len(l.EditConflicts(a, file, now)) + len(l.FirstEditConflicts(a, file, coin, now))
			if stopped == 0 && l.Covering(a, file[0]) == "" {
				return "claimed", l.ClaimEdit(a, file, coin, now) == nil
			}
			return fmt.Sprint(stopped), true
		case 4, 5:
			s, err := l.Select(a, []ledger.Target{{Meant: wanted[0], Readings: wanted[:1]}}, coin)
			if err != nil {
				return "refused", false
			}
			if verb == 4 {
				return fmt.Sprint(len(l.Release(a, s, now))), true
			}
			_, given, err := l.HandOver(a, s, "carol", ttl, now)
			return fmt.Sprint(len(given)), err == nil
		case 6:
			renewed, lost := l.Renew(a, ledger.Renewal{TTL: ttl, Fixed: coin}, now)
			return fmt.Sprint(len(renewed), len(lost)), true
		case 7:
			l.KeepAlive(a, now)
			l.EndTurn(a, now)
		default:
			l.EndSession(a, now)
		}
		return a.Name, true
	}
}

// MustDecode fails the test unless blob is a ledger.
func MustDecode(t *testing.T, blob []byte) *ledger.Ledger {
	t.Helper()
	l, err := ledger.Decode(blob)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// Exclusive checks that no two agents hold one path, and that no lease has been shortened.
func Exclusive(l *ledger.Ledger, before []lease.Lease) error {
	for _, a := range l.Leases.All() {
		if slices.ContainsFunc(before, func(old lease.Lease) bool { return old.ID == a.ID && old.ExpiresAt.After(a.ExpiresAt) }) {
			return fmt.Errorf("%v was shortened", a.Lease)
		}
		for _, b := range l.Leases.All() {
			apart := !a.BindsEverywhere() && !b.BindsEverywhere() && a.Checkout != b.Checkout
			if a.Agent != b.Agent && !apart && slices.Contains(l.Overlapping(pattern.NewSet(b.Parsed()...)), a) {
				return fmt.Errorf("two agents hold one path:\n%+v\n%+v", *a, *b)
			}
		}
	}
	return nil
}
