package state

import "github.com/git-dibs/git-dibs/lease/internal/memo"

// followClock keeps leases from outlasting their terms after the clock has stepped back.
// Until a writer stores that, a memo has the moment at which a reader first saw it.
func (s *Store) followClock(v *View) {
	if v.clockStep = v.ClockStep(v.Now); v.clockStep == 0 {
		return
	}
	seen := s.Memos.File(memo.Handoff, "clock", string(v.blob))
	found := seen.Time()
	if found.IsZero() || found.After(v.Now) {
		found = v.Now
		seen.Touch(found)
	}
	v.FollowClock(found)
}
