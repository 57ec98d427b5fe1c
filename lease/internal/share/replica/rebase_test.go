package replica

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/ledger/ledgertest"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A shelf holds a ledger and its segments, as a clone or one remote commit does.
type shelf map[string][]byte

func (s shelf) read(name string) ([]byte, error) {
	if s[name] == nil {
		return nil, errors.New("missing")
	}
	return s[name], nil
}

// A world is a remote and its clones, in memory.
type world struct {
	*testing.T
	now      time.Time
	versions []shelf // all that the remote's ref has named; the first is no ref
	head     int
	clones   []*machine
}

type machine struct {
	shelf
	skew time.Duration
	base int // the version that it last fetched
}

func newWorld(t *testing.T, skews ...time.Duration) *world {
	w := &world{T: t, now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC), versions: []shelf{{}}}
	for _, skew := range skews {
		l := new(ledger.Ledger)
		Of(l).Join("origin")
		w.clones = append(w.clones, &machine{shelf: shelf{"leases": l.Encode()}, skew: skew})
	}
	return w
}

// update stores a decision, unless it fails.
func (w *world) update(m *machine, decide func(*ledger.Ledger, time.Time) bool) *ledger.Ledger {
	l, now := ledgertest.MustDecode(w.T, m.shelf["leases"]), w.now.Add(m.skew)
	l.Expire(ledgertest.AllAlive, now)
	if decide(l, now) {
		if name, data := l.Journal.Seal(m.read, math.MaxInt, now); name != "" {
			m.shelf[name] = data
		}
		m.shelf["leases"] = l.Encode()
	}
	return l
}

func (w *world) remote(version int, now time.Time) Remote {
	s, l := w.versions[version], new(ledger.Ledger)
	if version > 0 {
		var err error
		if l, err = Decode(s["leases"], now); err != nil {
			w.Fatal(err)
		}
	}
	return Remote{l, fmt.Sprint(version), s.read}
}

func (w *world) fetch(m *machine) *ledger.Ledger {
	m.base = w.head
	return w.update(m, func(l *ledger.Ledger, now time.Time) bool {
		Of(l).Rebase(w.remote(w.head, now), m.read, now)
		return true
	})
}

// push moves the ref, if it is where m last saw it. m hears nothing of that.
func (w *world) push(m *machine) {
	if m.base != w.head {
		return
	}
	now := w.now.Add(m.skew)
	base, next := w.remote(w.head, now), maps.Clone(w.versions[w.head])
	l := Of(w.update(m, func(*ledger.Ledger, time.Time) bool { return true })).Outgoing(base.Ledger, now)
	if name, data := l.Journal.Seal(base.Sealed, RemoteSegments, now); name != "" {
		next[name] = data
	}
	var err error
	if next["leases"], err = Encode(l); err != nil {
		w.Fatal(err)
	}
	w.versions, w.head = append(w.versions, next), len(w.versions)
	if err := ledgertest.Exclusive(w.remote(w.head, now).Ledger, nil); err != nil {
		w.Fatalf("on the remote: %v", err)
	}
}

func (w *world) sync(m *machine) *ledger.Ledger {
	w.fetch(m)
	w.push(m)
	return w.fetch(m)
}

// holdings lists the leases that reach other machines, and have not expired on any.
func (w *world) holdings(l *ledger.Ledger) []string {
	var list []string
	for _, r := range l.Leases.All() {
		if r.BindsEverywhere() && r.ExpiresAt.After(w.now.Add(ledger.MaxSkew)) {
			list = append(list, fmt.Sprint(r.ID, r.Agent, r.Patterns, r.ExpiresAt))
		}
	}
	slices.Sort(list)
	return list
}

// Clones make random calls, and fetch and push at random. Replies are lost, and
// in every other history the ref is rolled back or deleted now and then.
func TestRandomSharedHistories(t *testing.T) {
	for seed := range uint64(16) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random, rollbacks := rand.New(rand.NewPCG(seed, 1)), seed%2 == 1
			w := newWorld(t, 0, ledger.MaxSkew/2, -ledger.MaxSkew/2)
			var ids, sent []string
			for _, m := range w.clones {
				ids = append(ids, w.sync(m).Clone)
			}
			for range 120 {
				w.now = w.now.Add(time.Duration(random.IntN(30)) * time.Second)
				m := w.clones[random.IntN(len(w.clones))]
				switch n := random.IntN(20); {
				case n < 9:
					w.update(m, func(l *ledger.Ledger, now time.Time) bool { _, ok := ledgertest.RandomStep(random)(l, now); return ok })
				case n < 11:
					sent = append(sent, fmt.Sprint("note ", len(sent)))
					w.update(m, func(l *ledger.Ledger, now time.Time) bool {
						l.RecordNote(ledger.Actor{Name: "alice", Chosen: true}, lease.Note{Message: sent[len(sent)-1]}, now)
						return true
					})
				case n < 13:
					w.fetch(m)
				case n < 16:
					w.fetch(m)
					w.push(m)
				case n < 19:
					w.sync(m)
				case rollbacks:
					w.head = random.IntN(len(w.versions)) * random.IntN(2)
				}
				if err := ledgertest.Exclusive(ledgertest.MustDecode(t, m.shelf["leases"]), nil); err != nil {
					t.Fatalf("in a clone: %v", err)
				}
			}

			for _, m := range slices.Concat(w.clones, w.clones) {
				w.sync(m)
			}
			for i, m := range w.clones {
				l := w.fetch(m)
				if got, want := w.holdings(l), w.holdings(w.remote(w.head, w.now).Ledger); !slices.Equal(got, want) {
					t.Errorf("clone %d ends with %v, and the remote with %v", i, got, want)
				}
				if l.Unpushed() || l.Clone != ids[i] {
					t.Errorf("clone %d, once %s, has not settled: %s %+v", i, ids[i], l.Clone, l.Link)
				}
				if rollbacks {
					continue // which can lose events, or bring one again under its id
				}
				count := map[string]int{}
				for _, e := range recent(l, 0, m.read) {
					count[e.Details.Message]++
				}
				for _, message := range sent {
					if n := count[message]; n != 1 {
						t.Errorf("the journal of clone %d has %q %d times", i, message, n)
					}
				}
			}
		})
	}
}

// No two machines believe at one moment that the remote has confirmed the same
// path to them, if their clocks are within ledger.MaxSkew.
func TestSkewWithinTheLimitIsSafe(t *testing.T) {
	claim := func(w *world, m *machine, agent string) (granted bool) {
		w.fetch(m)
		w.update(m, func(l *ledger.Ledger, now time.Time) bool {
			got, _, _ := l.Claim(ledger.Actor{Name: agent, Chosen: true}, ledger.Claim{Patterns: []pattern.Pattern{pattern.MustParse("a")}, TTL: 5 * time.Minute}, now)
			granted = got != nil
			return true
		})
		w.sync(m)
		return granted
	}
	w := newWorld(t, 0, ledger.MaxSkew)
	claim(w, w.clones[0], "alice")
	if w.now = w.now.Add(5*time.Minute - time.Second); claim(w, w.clones[1], "bob") {
		t.Error("the fast clock took a lease that its holder still counts on")
	}
	if w.now = w.now.Add(time.Second); !claim(w, w.clones[1], "bob") {
		t.Error("the lease outlasted its grace")
	}
}

// Two clones can each be within the limits, and together over them.
func TestNoCloneWritesWhatOthersWouldRefuse(t *testing.T) {
	now := time.Now()
	l := new(ledger.Ledger)
	Of(l).Join("origin")
	r := &ledger.Record{Lease: lease.Lease{Agent: "alice", Patterns: slices.Repeat([]string{"a"}, ledger.MaxClaimPatterns)}}
	l.Leases.Add(slices.Repeat([]*ledger.Record{r}, 11)...)
	if _, err := Encode(Of(l).Outgoing(new(ledger.Ledger), now)); err == nil || !strings.Contains(err.Error(), "100,000") {
		t.Errorf("got %v, want the limit on patterns", err)
	}
}
