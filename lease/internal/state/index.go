package state

import (
	"sync/atomic"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/refstore"
)

// A Cache keeps the last ledger that was read in memory. The zero Cache is ready to use.
type Cache struct {
	last atomic.Pointer[cached]
}

type cached struct {
	blob   refstore.ID
	ledger *ledger.Ledger // only ever forked
}

// open returns a blob's ledger from the cache, if c is not nil, or from its index.
func (c *Cache) open(index memo.File, blob refstore.ID) (*ledger.Ledger, bool) {
	if c != nil {
		if last := c.last.Load(); last != nil && last.blob == blob {
			return last.ledger.Fork(), true
		}
	}
	l, ok := ledger.FromIndex(index.Bytes(), string(blob))
	if !ok || c == nil {
		return l, ok
	}
	c.last.Store(&cached{blob, l})
	return l.Fork(), true
}

func (s *Store) index(blob refstore.ID) memo.File { return s.Memos.File(memo.Index, string(blob)) }

// keepIndex needs no lock: an index has a checksum, and two writers of one blob's
// index write the same bytes.
func (s *Store) keepIndex(l *ledger.Ledger, blob refstore.ID) {
	_ = s.index(blob).WriteBytes(l.Index(string(blob)))
}
