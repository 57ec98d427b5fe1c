package verify

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
)

// A trial finds which of some pieces of work are to blame. Its methods go on after an
// error, as if all had passed.
type trial struct {
	*Verifier
	ctx      context.Context
	trunk    piece
	verdicts []Verdict
	err      error
}

// judge returns what fails among pieces, of which the first is trunk.
func (v *Verifier) judge(ctx context.Context, pieces []piece) ([]lease.Failure, error) {
	t := &trial{Verifier: v, ctx: ctx, trunk: pieces[0]}
	for _, lineup := range lineups(pieces[1:]) {
		t.try(lineup)
	}
	if t.err != nil {
		return nil, t.err
	}
	Remember(v.State, keys(pieces), t.verdicts...)
	var failures []lease.Failure
	for _, verdict := range t.verdicts {
		failures = append(failures, verdict.Failure)
	}
	return failures, nil
}

// lineups returns the sets of pieces to try together, so that no set has two rivals.
// The first has the first member of each group, the next the second, and so on.
func lineups(pieces []piece) [][]piece {
	place, members, count := make([]int, len(pieces)), map[string]int{}, 1
	for i, p := range pieces {
		if group := memo.Group(p.Worktree); group != "" {
			members[group]++
			place[i], count = members[group], max(count, members[group])
		}
	}
	all := make([][]piece, count)
	for n := range all {
		for i, p := range pieces {
			if place[i] == 0 || place[i] == n+1 {
				all[n] = append(all[n], p)
			}
		}
	}
	return all
}

// try blames and leaves out one piece after another, until the rest pass together.
func (t *trial) try(pieces []piece) {
	for left := t.mergeable(pieces); !t.passes(left); {
		if r := t.confirm(); !r.Passed {
			// Some of the work may mend trunk, so the whole gets its second run.
			if !t.confirm(left...).Passed {
				t.blame(r.Fault(lease.FaultTrunk), r.Evidence(), t.trunk)
			}
			break
		}
		if len(left) == 0 {
			break
		}
		i := t.firstFailing(len(left), func(i int) []piece { return left[:i+1] })
		if t.confirm(left[:i+1]...).Passed {
			continue // that was a flake, and is now known to pass
		}
		t.narrow(left[:i], left[i])
		left = t.mergeable(slices.Delete(left, i, i+1))
	}
}

// narrow blames a piece that fails on top of others that pass.
func (t *trial) narrow(others []piece, culprit piece) {
	if r := t.confirm(culprit); !r.Passed {
		t.blame(r.Fault(lease.FaultFails), r.Evidence(), culprit)
		return
	}
	if t.err != nil {
		return
	}
	with := func(i int) []piece { return append(slices.Clone(others[:i+1]), culprit) }
	i := t.firstFailing(len(others), with)
	if r := t.confirm(others[i], culprit); !r.Passed && t.passes(others[i:i+1]) {
		t.blame(r.Fault(lease.FaultTogether), r.Evidence(), others[i], culprit)
		t.leaveNotices(others[i], culprit, r)
		return
	}
	if t.confirm(with(i)...).Passed {
		i = len(others) - 1
	}
	r := t.confirm(with(i)...)
	t.blame(r.Fault(lease.FaultTogether), r.Evidence(), with(i)...)
}

func (t *trial) blame(cause lease.Fault, evidence lease.Evidence, pieces ...piece) {
	v := Verdict{Failure: lease.Failure{Between: names(pieces), Cause: cause, Evidence: evidence}, Keys: keys(pieces)}
	for _, p := range pieces {
		v.Trees = append(v.Trees, p.tree)
	}
	if !slices.ContainsFunc(t.verdicts, func(old Verdict) bool { return slices.Equal(old.Keys, v.Keys) }) { // in another lineup
		t.verdicts = append(t.verdicts, v)
	}
}

func keys(pieces []piece) (all []string) {
	for _, p := range pieces {
		if p.Trunk {
			p.Key = TrunkKey
		}
		all = append(all, p.Key)
	}
	return all
}

func names(pieces []piece) (all []string) {
	for _, p := range pieces {
		all = append(all, p.name)
	}
	return all
}

// mergeable returns the pieces that add something to trunk and merge with those before
// them. It reports those that conflict.
func (t *trial) mergeable(pieces []piece) (kept []piece) {
	all := t.trunk.commit
	for _, p := range pieces {
		alone, conflicts := t.merge(p)
		if conflicts != nil {
			t.blame(lease.FaultConflict, lease.Evidence{Paths: conflicts}, p, t.trunk)
		}
		if conflicts != nil || alone.Tree == t.trunk.tree || t.err != nil {
			continue
		}
		commit, m := t.objects.Combine(t.ctx, t.Repo, all, p.commit)
		if t.fail(m.Err); commit != "" {
			all, kept = commit, append(kept, p)
			continue
		}
		others := kept
		if i := slices.IndexFunc(kept, func(other piece) bool { _, conflicts := t.merge(other, p); return conflicts != nil }); i >= 0 {
			others = kept[i : i+1]
		}
		t.blame(lease.FaultConflict, lease.Evidence{Paths: m.Paths()}, append([]piece{p}, others...)...)
	}
	return kept
}

// merge merges pieces onto trunk, up to the first that conflicts.
func (t *trial) merge(pieces ...piece) (c Candidate, conflicts []string) {
	c = Candidate{t.trunk.commit, t.trunk.tree, strings.Join(append([]string{t.trunk.name}, names(pieces)...), " + ")}
	for _, p := range pieces {
		commit, m := t.objects.Combine(t.ctx, t.Repo, c.Commit, p.commit)
		if t.fail(m.Err); commit == "" {
			return c, m.Paths()
		}
		c.Commit, c.Tree = commit, m.Tree
	}
	return c, nil
}

func (t *trial) fail(err error) { t.err = cmp.Or(t.err, err) }

func (t *trial) passes(pieces []piece) bool { return t.ask(t.Check, pieces).Passed }

func (t *trial) confirm(pieces ...piece) Result { return t.ask(t.Confirm, pieces) }

func (t *trial) ask(check func(context.Context, Candidate) (Result, error), pieces []piece) Result {
	if c, _ := t.merge(pieces...); t.err == nil {
		r, err := check(t.ctx, c)
		if t.fail(err); err == nil {
			return r
		}
	}
	return Result{Passed: true}
}

func (t *trial) firstFailing(n int, pieces func(i int) []piece) int {
	return sort.Search(n-1, func(i int) bool { return !t.passes(pieces(i)) })
}
