package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/collide"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/prune"
	"github.com/git-dibs/git-dibs/lease/internal/rivals"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/verify"
	"github.com/git-dibs/git-dibs/lease/internal/work"
)

// Findings are all that it takes git to find of a fleet. The zero value has found nothing yet.
type Findings struct {
	work.Survey
	Forecast bool // conflicts and failures have been looked for

	conflicts []lease.MergeConflict // between the keys of pieces
	verdicts  []verify.Verdict
	beatenBy  map[string]string // by a piece's key
	leftovers []lease.Leftover
}

// A Surveyor makes surveys.
type Surveyor struct {
	State  *state.Store
	Finder *work.Finder
	Pruner *prune.Pruner
	// Progress, unless it is nil, is told of each worktree's answer. Someone is then
	// watching, so the survey does not wait for a few that are much slower than the rest.
	Progress func(Findings)
}

// Survey looks at all the work on this machine. After an error it still returns what it has found.
func (sv Surveyor) Survey(ctx context.Context) (s Findings, err error) {
	if s.Survey, err = sv.scan(ctx); ctx.Err() != nil || s.Work == nil {
		return s, errors.Join(err, ctx.Err())
	}
	mergeErr := cmp.Or(sv.forecast(ctx, &s), sv.findVerdicts(ctx, &s))
	s.Forecast = mergeErr == nil
	return s, errors.Join(err, mergeErr, sv.findLeftovers(ctx, &s))
}

// leastPatience is how long the slowest worktree gets, at least, once half have answered.
const leastPatience = 2 * time.Second

func (sv Surveyor) scan(ctx context.Context) (work.Survey, error) {
	if sv.Progress == nil {
		return sv.Finder.Survey(ctx, func(work.Survey) {})
	}
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	start, timer := time.Now(), time.AfterFunc(time.Duration(1<<62), giveUp)
	defer timer.Stop()
	return sv.Finder.Survey(ctx, func(s work.Survey) {
		sv.Progress(Findings{Survey: s})
		if answered := slices.DeleteFunc(slices.Clone(s.Work), func(w work.Surveyed) bool { return w.State == "" }); 2*len(answered) >= len(s.Work) {
			timer.Reset(max(leastPatience, time.Since(start)))
		}
	})
}

// forecast finds the conflicts of the work that may yet land.
func (sv Surveyor) forecast(ctx context.Context, s *Findings) (err error) {
	s.beatenBy = map[string]string{}
	groups := rivals.Groups{State: sv.State, Finder: sv.Finder}
	var contenders []work.Scanned
	for _, w := range s.Work {
		if w.Worktree.Root != "" && git.Stopped(w.Worktree) { // its files are those of a half-done merge
			w.Files = nil
		}
		if w.State != work.Active || w.Fork.Commit == "" || s.IsTrunk(w.Piece) && len(w.Files) == 0 {
			continue
		}
		if s.beatenBy[w.Key], err = groups.BeatenBy(ctx, w.Worktree); err != nil {
			return fmt.Errorf("cannot tell whether a rival has landed: %w", err)
		} else if s.beatenBy[w.Key] == "" {
			contenders = append(contenders, w.Scanned)
		}
	}
	forecast := collide.Forecast{Finder: sv.Finder, Name: func(p work.Piece) string { return p.Key }}
	if s.conflicts, err = forecast.Own(ctx, contenders, s.Trunks); err != nil {
		return fmt.Errorf("cannot forecast conflicts: %w", err)
	}
	return nil
}

// findVerdicts finds what verify and land have said of trunk, and of the work that has yet to land.
func (sv Surveyor) findVerdicts(ctx context.Context, s *Findings) (err error) {
	var all []work.Scanned
	for _, trunk := range s.Trunks {
		trunk.Key = verify.TrunkKey
		all = append(all, work.Scanned{Piece: trunk})
	}
	for _, w := range s.Work {
		if w.Tip != "" && (w.State == work.Active || w.State == work.Landed) {
			all = append(all, w.Scanned)
		}
	}
	if s.verdicts, err = verify.Verdicts(ctx, sv.State, all); err != nil {
		return fmt.Errorf("cannot tell which work has failed: %w", err)
	}
	// Once one of a pair has landed, a verdict on the other alone says the same.
	failsAlone := map[string]bool{}
	for _, v := range s.verdicts {
		if len(v.Keys) == 1 {
			failsAlone[v.Keys[0]] = true
		}
	}
	s.verdicts = slices.DeleteFunc(s.verdicts, func(v verify.Verdict) bool {
		return v.Cause != lease.FaultTrunk && !slices.ContainsFunc(s.Work, func(w work.Surveyed) bool {
			return w.State == work.Active && slices.Contains(v.Keys, w.Key) && (len(v.Keys) == 1 || !failsAlone[w.Key])
		})
	})
	return nil
}

// findLeftovers asks what prune would do with the worktrees that have landed, and with recent branches.
func (sv Surveyor) findLeftovers(ctx context.Context, s *Findings) error {
	pruner := *sv.Pruner
	pruner.Only = func(p work.Piece) bool {
		i := slices.IndexFunc(s.Work, func(w work.Surveyed) bool { return w.Branch == p.Branch && w.Worktree.GitDir == p.Worktree.GitDir })
		if i < 0 {
			return p.Worktree.GitDir == "" && !sv.Finder.IsOld(p.Committed)
		}
		return slices.Contains([]work.State{work.Landed, work.Behind, work.Current}, s.Work[i].State)
	}
	o, err := pruner.Decide(ctx)
	if s.leftovers = slices.Concat(o.Removed, o.Kept); err != nil && !errors.Is(err, work.ErrNoTrunk) {
		return fmt.Errorf("cannot tell what can be deleted: %w", err)
	}
	return nil
}
