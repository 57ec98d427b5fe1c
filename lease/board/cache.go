package board

import (
	"sync/atomic"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/refstore"
)

// A Cache keeps the leases in memory from one read to the next. Every read still
// looks at the ref, so none is ever stale. The zero Cache is ready to use, by
// any number of boards at once.
type Cache struct {
	last atomic.Pointer[cached]
}

type cached struct {
	blob   refstore.ID
	ledger *ledger.Ledger // only ever forked
}

// open returns a blob's ledger from the cache, if c is not nil, or from its index.
func (c *Cache) open(m memory, blob refstore.ID) (*ledger.Ledger, bool) {
	if c == nil {
		return ledger.FromIndex(m.index(blob), string(blob))
	}
	last := c.last.Load()
	if last == nil || last.blob != blob {
		l, ok := ledger.FromIndex(m.index(blob), string(blob))
		if !ok {
			return nil, false
		}
		last = &cached{blob, l}
		c.last.Store(last)
	}
	return last.ledger.Fork(), true
}
