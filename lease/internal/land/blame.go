package land

import (
	"context"
	"slices"
	"sort"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/verify"
)

// bisect returns how many of the steps pass together. Unless the result has passed, it
// is that of the next step.
func (r round) bisect(ctx context.Context, steps []step) (good int, _ verify.Result, err error) {
	if r.NoVerify {
		return len(steps), verify.Result{Passed: true}, nil
	}
	fails := r.fails(ctx, &err, func(i int) (verify.Candidate, error) { return steps[i].Candidate, nil })
	if last := len(steps) - 1; !fails(last) {
		return len(steps), verify.Result{Passed: true}, err
	}
	if good = sort.Search(len(steps)-1, fails); err != nil {
		return 0, verify.Result{}, err
	}
	result, err := r.Checker.Confirm(ctx, steps[good].Candidate)
	if result.Passed {
		good++
	}
	return good, result, err
}

// fails returns a test for [sort.Search]. It keeps its first error, and runs nothing after that.
func (r round) fails(ctx context.Context, err *error, candidate func(i int) (verify.Candidate, error)) func(int) bool {
	return func(i int) bool {
		var c verify.Candidate
		var result verify.Result
		if *err == nil {
			c, *err = candidate(i)
		}
		if *err == nil {
			result, *err = r.Checker.Check(ctx, c)
		}
		return !result.Passed
	}
}

// blame refuses a step that fails on top of those that have just landed, and says why.
func (r round) blame(ctx context.Context, landed []step, culprit step, failure verify.Result) (err error) {
	refusal := &lease.Refusal{Cause: failure.Fault(lease.FaultFails), With: []string{r.base.What}, Evidence: failure.Evidence()}
	after := r.base.Commit
	if len(landed) == 0 {
		var trunk verify.Result
		if trunk, err = r.Checker.Confirm(ctx, r.base); !trunk.Passed {
			refusal.Cause = failure.Fault(lease.FaultTrunk)
		}
	} else {
		after = landed[len(landed)-1].Commit
		fails := r.fails(ctx, &err, func(i int) (verify.Candidate, error) {
			under := r.base
			if i > 0 {
				under = landed[i-1].Candidate
			}
			s, conflicts, err := r.put(ctx, under, culprit.entry)
			if conflicts != nil {
				return under, err
			}
			return s.Candidate, err
		})
		if !fails(0) {
			partner := landed[sort.Search(len(landed)-1, func(i int) bool { return fails(i + 1) })]
			refusal.Cause, refusal.With = failure.Fault(lease.FaultTogether), []string{partner.Branch}
		}
	}
	if err == nil {
		culprit.reply(answer{Trunk: after, Refusal: refusal})
	}
	return err
}

// whoChanged names the branches that this lander has landed on some paths, or else trunk.
func (r round) whoChanged(paths []string) (branches []string) {
	for _, s := range r.landed {
		if slices.ContainsFunc(paths, func(path string) bool { return slices.Contains(s.diff.Paths(), path) }) {
			branches = append(branches, s.Branch)
		}
	}
	if branches == nil {
		return []string{r.base.What}
	}
	return branches
}

// remember keeps a refusal for the status, if the command failed on the branch.
func (l *Lander) remember(ctx context.Context, r request, refusal lease.Refusal) {
	if refusal.Log == "" || refusal.Cause == lease.FaultTrunk {
		return
	}
	if refusal.Cause == lease.FaultTogether { // with work that is on trunk by now
		refusal.Cause = lease.FaultFails
	}
	if tree, err := git.TreeOf(ctx, l.State.Repo, nil, r.Tip); err == nil {
		failure := lease.Failure{Between: []string{r.Branch}, Cause: refusal.Cause, Evidence: refusal.Evidence}
		verify.Remember(l.State, []string{r.Key}, verify.Verdict{Failure: failure, Keys: []string{r.Key}, Trees: []string{tree}})
	}
}
