package state

import (
	"github.com/git-dibs/git-dibs/lease/internal/memo"
)

// tidyEvery is how many versions of the ledger are stored between two looks at the memos.
const tidyEvery = 64

// tidy now and then removes old memos, after v has been stored. It needs no lock.
func (s *Store) tidy(v *View) {
	if v.Seq%tidyEvery != 0 {
		return
	}
	var inUse []memo.File
	for _, session := range v.Sessions {
		if s.MemosOf != nil {
			inUse = append(inUse, s.MemosOf(s, session)...)
		}
	}
	s.Memos.Tidy()
	s.Memos.Trim(inUse)
}
