package fleet

import (
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/work"
)

// row describes a piece of work, without its agent.
func (s Summary) row(w work.Surveyed, place ledger.Place) lease.Work {
	row := lease.Work{
		Agent: place.Branch, Worktree: place.Worktree, Branch: place.Branch,
		Files: w.Changed(), Uncommitted: len(w.Files), Ahead: w.Ahead, Behind: w.Behind,
	}
	if place.Worktree != "" {
		row.Agent = s.View.Qualify(place.Checkout)
	}
	if place.Rivals != nil {
		row.Rivals = slices.Sorted(slices.Values(append(place.Rivals, place.Checkout)))
	}
	if s.Found.IsTrunk(w.Piece) {
		row.Files = row.Uncommitted
	}
	row.Stage, row.With = s.stage(w)
	for _, l := range s.Found.leftovers {
		if l.Branch == place.Branch && l.Worktree == place.Worktree {
			row.Stage, row.Deletable, row.Kept = lease.StageLanded, l.Cause == "", l.Reason
		}
	}
	if row.Stage == lease.StageLanded {
		row.Files = 0
	}
	return row
}

// stage returns how far a piece of work has got, and the other work that is the cause.
func (s Summary) stage(w work.Surveyed) (_ lease.Stage, with []string) {
	if w.Worktree.Root != "" && w.State != work.Paused && git.Stopped(w.Worktree) {
		return lease.StageMerging, nil
	}
	switch w.State {
	case work.Active:
	case work.Current, work.Behind:
		return lease.StageEmpty, nil
	case work.Landed:
		if w.Ahead > 0 && w.Changed() == 0 { // its commits change nothing, so only prune can say
			return lease.StageEmpty, nil
		}
		return lease.StageLanded, nil
	case work.Paused:
		return lease.StagePaused, nil
	case work.Dormant:
		return lease.StageDormant, nil
	default:
		return lease.StageUnchecked, nil
	}
	for _, c := range s.Found.conflicts {
		with = append(with, s.others(c.Between[:], w.Key)...)
	}
	failed := false
	for _, v := range s.Found.verdicts {
		if v.Cause != lease.FaultTrunk && slices.Contains(v.Keys, w.Key) && (with == nil || failed) {
			failed, with = true, append(with, s.others(v.Keys, w.Key)...)
		}
	}
	with = slices.Compact(slices.Sorted(slices.Values(with)))
	switch winner := s.Found.beatenBy[w.Key]; {
	case len(w.Files) == 0 && (s.Found.IsTrunk(w.Piece) || w.Fork.Commit == w.Tip):
		return lease.StageEmpty, nil
	case !s.Found.Forecast:
		return lease.StageUnchecked, nil
	case winner != "":
		return lease.StageBeaten, []string{winner}
	case failed:
		return lease.StageFailed, with
	case with != nil:
		return lease.StageConflict, with
	case len(w.Files) > 0 || w.Fork.Commit == "" || s.Found.NoTrunk:
		return lease.StageUnfinished, nil
	}
	return lease.StageReady, nil
}

// others names the pieces among keys other than one, if that one is among them.
func (s Summary) others(keys []string, key string) (names []string) {
	for _, other := range keys {
		if other != key && slices.Contains(keys, key) {
			names = append(names, s.name(other))
		}
	}
	return names
}

// name returns the agent in a piece's worktree, or else its branch.
func (s Summary) name(key string) string {
	for _, trunk := range s.Found.Trunks {
		if trunk.Key == key {
			return trunk.Branch
		}
	}
	for _, w := range s.Found.Work {
		if w.Key == key && w.Worktree.Root != "" {
			return s.State.AgentIn(s.View, w.Worktree)
		} else if w.Key == key {
			return w.Branch
		}
	}
	return key
}

// problems returns the fleet's conflicts and failures, without its rows.
func (s Summary) problems() lease.Fleet {
	f := lease.Fleet{Work: []lease.Work{}, Conflicts: []lease.MergeConflict{}, Failures: []lease.Failure{}}
	if len(s.Found.Trunks) > 0 && !s.Found.NoTrunk {
		f.Trunk = s.Found.Trunks[0].Branch
	}
	for _, c := range s.Found.conflicts {
		c.Between = [2]string{s.name(c.Between[0]), s.name(c.Between[1])}
		f.Conflicts = append(f.Conflicts, c)
	}
	for _, v := range s.Found.verdicts {
		v.Paths = append([]string{}, v.Paths...)
		if v.Cause != lease.FaultTrunk {
			v.Between = nil
			for _, key := range v.Keys {
				v.Between = append(v.Between, s.name(key))
			}
		}
		f.Failures = append(f.Failures, v.Failure)
	}
	return f
}
