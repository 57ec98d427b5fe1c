package checkout

import (
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state"
)

// MemosOf returns the memos that a live session needs, however many others there are.
func MemosOf(s *state.Store, session string) []memo.File {
	a := authorOf(ledger.Actor{Session: session})
	return []memo.File{whereabouts(s.Memos, a), inbox(s, string(a)), elsewhere(s.Memos, session)}
}
