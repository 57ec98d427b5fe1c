package ledger_test

import (
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/ledger/ledgertest"
)

// One ledger is decoded whole for each step, and its twin opened by its index,
// which decodes only what the step asks for. They must decide alike, and never
// let two agents hold one path.
func TestRandomHistories(t *testing.T) {
	for seed := range uint64(30) {
		random, now := rand.New(rand.NewPCG(seed, 0)), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
		blob := new(ledger.Ledger).Encode()
		index := ledgertest.MustDecode(t, blob).Index("id")
		for i := range 60 {
			now = now.Add(time.Duration(random.IntN(240)) * time.Second)
			whole, before := ledgertest.MustDecode(t, blob), ledgertest.MustDecode(t, blob).LiveLeases(now)
			lazy, ok := ledger.FromIndex(index, "id")
			if !ok {
				t.Fatal("the index does not open")
			}
			step := ledgertest.RandomStep(random)
			want, ok := step(whole, now)
			if got, _ := step(lazy, now); got != want {
				t.Fatalf("seed %d, step %d: the index answers %q, the blob %q", seed, i, got, want)
			}
			if !ok {
				continue // a failed decision is not stored
			}
			blob = whole.Encode()
			stored := ledgertest.MustDecode(t, lazy.Encode()).LiveLeases(now)
			index = lazy.Index("id")
			if got, want := withoutIDs(stored), withoutIDs(whole.LiveLeases(now)); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d, step %d: the index leaves %v, the blob %v", seed, i, got, want)
			}
			if err := ledgertest.Exclusive(whole, before); err != nil {
				t.Fatalf("seed %d, step %d: %v", seed, i, err)
			}
		}
	}
}

func withoutIDs(leases []lease.Lease) []lease.Lease {
	for i := range leases {
		leases[i].ID = ""
	}
	return leases
}
