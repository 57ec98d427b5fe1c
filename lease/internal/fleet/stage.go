package fleet

import (
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/work"
)

// row describes a piece of work, without its agent.
func (s Summary) row(w work.Standing, place ledger.Place) lease.Work {
	row := lease.Work{
		Agent: place.Branch, Worktree: place.Worktree, Branch: place.Branch, Rivals: place.Rivals,
		Files: w.Changed(), Uncommitted: len(w.Files), Ahead: w.Ahead, Behind: w.Behind,
	}
	if place.Worktree != "" {
		row.Agent = s.View.Qualify(place.Checkout)
	}
	if s.Survey.IsTrunk(w.Piece) {
		row.Files = row.Uncommitted
	}
	row.Stage, row.With = s.stage(w)
	for _, l := range s.Survey.leftovers {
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
func (s Summary) stage(w work.Standing) (_ lease.Stage, with []string) {
	switch w.State {
	case work.Active:
	case work.Current, work.Behind:
		return lease.StageEmpty, nil
	case work.Landed:
		return lease.StageLanded, nil
	case work.Paused:
		return lease.StagePaused, nil
	case work.Dormant:
		return lease.StageDormant, nil
	default:
		return lease.StageUnchecked, nil
	}
	for _, c := range s.Survey.conflicts {
		with = append(with, s.others(c.Between[:], w.Key)...)
	}
	failed := false
	for _, v := range s.Survey.verdicts {
		if v.Cause != lease.FaultTrunk && slices.Contains(v.Keys, w.Key) && (with == nil || failed) {
			failed, with = true, append(with, s.others(v.Keys, w.Key)...)
		}
	}
	with = slices.Compact(slices.Sorted(slices.Values(with)))
	switch winner := s.Survey.beatenBy[w.Key]; {
	case s.Survey.IsTrunk(w.Piece) && len(w.Files) == 0:
		return lease.StageEmpty, nil
	case !s.Survey.Merged:
		return lease.StageUnchecked, nil
	case winner != "":
		return lease.StageBeaten, []string{winner}
	case failed:
		return lease.StageFailed, with
	case with != nil:
		return lease.StageConflict, with
	case len(w.Files) > 0 || w.Fork.Commit == "":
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
	for _, trunk := range s.Survey.Trunks {
		if trunk.Key == key {
			return trunk.Branch
		}
	}
	for _, w := range s.Survey.Work {
		if w.Key == key && w.Worktree.Root != "" {
			return s.State.AgentIn(s.View, w.Worktree)
		} else if w.Key == key {
			return w.Branch
		}
	}
	return key
}

// findings returns the fleet's conflicts and failures, without its rows.
func (s Summary) findings() lease.Fleet {
	f := lease.Fleet{Work: []lease.Work{}, Conflicts: []lease.MergeConflict{}, Failures: []lease.Failure{}}
	if len(s.Survey.Trunks) > 0 {
		f.Trunk = s.Survey.Trunks[0].Branch
	}
	for _, c := range s.Survey.conflicts {
		c.Between = [2]string{s.name(c.Between[0]), s.name(c.Between[1])}
		f.Conflicts = append(f.Conflicts, c)
	}
	for _, v := range s.Survey.verdicts {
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
