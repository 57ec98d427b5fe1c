package ledger

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/identity"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

var allAlive = Vitals{Gone: func(identity.Process) bool { return false }, Waiting: func(string) bool { return true }}

// A step is one random call. It returns what its caller would be told, less ids.
type step func(l *Ledger, now time.Time) (answer string, ok bool)

func randomStep(random *rand.Rand) step {
	files := []string{"src/a.go", "src/b.go", "docs/c.md"}
	globs := append([]string{"src/**", "**/*.md", "SRC/[ab].*"}, files...)
	caller := Caller{
		Place:   Place{Checkout: fmt.Sprint("tree", random.IntN(2))},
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

	return func(l *Ledger, now time.Time) (string, bool) {
		l.Sweep(allAlive, now)
		a := l.Identify(caller)
		switch verb {
		case 0, 1:
			granted, conflicts, err := l.Claim(a, Claim{Patterns: wanted, TTL: ttl, Fixed: coin}, now)
			return fmt.Sprint(granted != nil, len(conflicts)), err == nil
		case 2, 3:
			stopped := len(l.Obstacles(a, file, now)) + len(l.FirstEditObstacles(a, file, coin, now))
			if stopped == 0 && l.Covering(a, file[0]) == "" {
				return "claimed", l.ClaimEdit(a, file, coin, now) == nil
			}
			return fmt.Sprint(stopped), true
		case 4, 5:
			s, err := l.Select(a, []Target{{Readings: wanted[:1]}}, coin)
			if err != nil {
				return "refused", false
			}
			if verb == 4 {
				return fmt.Sprint(len(l.Release(a, s, now))), true
			}
			_, given, err := l.HandOver(a, s, "carol", ttl, now)
			return fmt.Sprint(len(given)), err == nil
		case 6:
			renewed, lost := l.Renew(a, Renewal{TTL: ttl, Fixed: coin}, now)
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

// One ledger is decoded whole for each step, and its twin opened by its index,
// which decodes only what the step asks for. They must decide alike, and never
// let two agents hold one path.
func TestRandomHistories(t *testing.T) {
	for seed := range uint64(30) {
		random, now := rand.New(rand.NewPCG(seed, 0)), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
		blob := new(Ledger).Encode()
		index := mustDecode(t, blob).Index("id")
		for i := range 60 {
			now = now.Add(time.Duration(random.IntN(240)) * time.Second)
			whole, before := mustDecode(t, blob), mustDecode(t, blob).Leases(now)
			lazy, ok := FromIndex(index, "id")
			if !ok {
				t.Fatal("the index does not open")
			}
			step := randomStep(random)
			want, ok := step(whole, now)
			if got, _ := step(lazy, now); got != want {
				t.Fatalf("seed %d, step %d: the index answers %q, the blob %q", seed, i, got, want)
			}
			if !ok {
				continue // a failed decision is not stored
			}
			blob = whole.Encode()
			stored := mustDecode(t, lazy.Encode()).Leases(now)
			index = lazy.Index("id")
			if got, want := withoutIDs(stored), withoutIDs(whole.Leases(now)); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d, step %d: the index leaves %v, the blob %v", seed, i, got, want)
			}
			if err := exclusive(whole, before); err != nil {
				t.Fatalf("seed %d, step %d: %v", seed, i, err)
			}
		}
	}
}

func mustDecode(t *testing.T, blob []byte) *Ledger {
	t.Helper()
	l, err := Decode(blob)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func withoutIDs(leases []lease.Lease) []lease.Lease {
	for i := range leases {
		leases[i].ID = ""
	}
	return leases
}

// exclusive checks the invariant, and that no lease has been shortened.
func exclusive(l *Ledger, before []lease.Lease) error {
	for _, a := range l.leases.all() {
		if slices.ContainsFunc(before, func(old lease.Lease) bool { return old.ID == a.ID && old.ExpiresAt.After(a.ExpiresAt) }) {
			return fmt.Errorf("%v was shortened", a.Lease)
		}
		for _, b := range l.leases.all() {
			apart := !a.travels() && !b.travels() && a.Checkout != b.Checkout
			if a.Agent != b.Agent && !apart && overlaps(a, pattern.NewSet(b.patterns()...)) {
				return fmt.Errorf("two agents hold one path:\n%+v\n%+v", *a, *b)
			}
		}
	}
	return nil
}
