package replica

import (
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/ledger/ledgertest"
)

// Whatever decodes, from this clone's ref or from a remote, must be safe to
// decide on, and must decode again once it is written.
func FuzzDecode(f *testing.F) {
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	l, random := new(ledger.Ledger), rand.New(rand.NewPCG(1, 0))
	Of(l).Join("origin")
	for range 6 {
		ledgertest.RandomStep(random)(l, now)
	}
	f.Add(l.Encode())
	f.Add(Of(l).Outgoing(new(ledger.Ledger), now).Encode())
	f.Add([]byte(`{"version":1,"leases":[null],"sessions":[{}],"events":[{"details":{"lease":{}}}]}`))
	f.Add([]byte(`{"version":1,"losses":[{"lease":{"agent":"alice","patterns":["{"]},"at":"2999-01-01T00:00:00Z"}],"published":[{}]}`))
	f.Add([]byte(`{"version":1,"leases":[{"id":"a","agent":"a","patterns":["a"],"expires_at":"9999-12-31T23:59:59-23:00","term":9223372036854775807}]}`))
	noSegments := func(string) ([]byte, error) { return nil, errors.New("missing") }

	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := ledger.Decode(data)
		if err != nil {
			return
		}
		ours := new(ledger.Ledger)
		Of(ours).Join("origin")
		if theirs, err := Decode(data, now); err == nil {
			Of(ours).Rebase(Remote{theirs, "commit", noSegments}, noSegments, now)
		}
		for _, l := range []*ledger.Ledger{l, ours} {
			random := rand.New(rand.NewPCG(2, 0))
			for range 10 {
				if _, ok := ledgertest.RandomStep(random)(l, now); !ok {
					return
				}
			}
			ledgertest.MustDecode(t, l.Encode())
		}
	})
}
