package verify

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/work"
)

// A Verdict is a failure, kept for as long as the work that was blamed stays as it is.
type Verdict struct {
	lease.Failure
	Keys  []string `json:"keys"`  // of the pieces of work, in the order of Between
	Trees []string `json:"trees"` // that they had
}

// TrunkKey stands for trunk among a verdict's keys.
const TrunkKey = "trunk"

// mostVerdicts is how many are kept.
const mostVerdicts = 100

func verdictsFile(s *state.Store) memo.File { return s.Memos.File(memo.Results, "verdicts") }

func readVerdicts(s *state.Store) (all []Verdict) {
	_ = json.Unmarshal(verdictsFile(s).Bytes(), &all) // a lost verdict is found again by the next run
	return slices.DeleteFunc(all, func(v Verdict) bool { return len(v.Keys) != len(v.Trees) || len(v.Keys) != len(v.Between) })
}

// Remember replaces the verdicts on some pieces of work, which have just been tried together.
// It leaves out conflicts, which a forecast finds afresh.
func Remember(s *state.Store, tried []string, verdicts ...Verdict) {
	defer s.Memos.Named("verify.lock").Lock()()
	all := slices.DeleteFunc(readVerdicts(s), func(old Verdict) bool {
		return !slices.ContainsFunc(old.Keys, func(key string) bool { return !slices.Contains(tried, key) })
	})
	all = slices.DeleteFunc(append(all, verdicts...), func(v Verdict) bool { return v.Cause == lease.FaultConflict })
	data, _ := json.Marshal(all[max(0, len(all)-mostVerdicts):]) // which cannot fail
	verdictsFile(s).Replace(data)
}

// Verdicts returns the verdicts whose work is among pieces, and has not changed since.
func Verdicts(ctx context.Context, s *state.Store, pieces []work.Scanned) ([]Verdict, error) {
	all := readVerdicts(s)
	if len(all) == 0 {
		return nil, nil
	}
	store, err := git.NewScratch(s.Repo)
	if err != nil {
		return nil, err
	}
	defer store.Remove()
	trees := map[string]string{}
	for _, p := range pieces {
		if trees[p.Key] == "" && slices.ContainsFunc(all, func(v Verdict) bool { return slices.Contains(v.Keys, p.Key) }) {
			if _, trees[p.Key], err = snapshot(ctx, s.Repo, store, p); err != nil {
				return nil, err
			}
		}
	}
	return slices.DeleteFunc(all, func(v Verdict) bool {
		return !slices.EqualFunc(v.Keys, v.Trees, func(key, tree string) bool { return trees[key] == tree })
	}), nil
}
