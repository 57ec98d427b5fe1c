package board

import (
	"context"
	"fmt"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/collide"
	"github.com/git-dibs/git-dibs/lease/internal/work"
)

// Forecast merges this worktree in memory with each other one and with trunk,
// uncommitted work included, and returns what would conflict. With all, it does
// so for every pair. It changes no file, index or ref.
func (b *Board) Forecast(ctx context.Context, all bool) ([]lease.MergeConflict, error) {
	c, err := b.Compare(ctx, CompareRequest{All: all})
	return c.Conflicts, err
}

// A CompareRequest chooses the work to merge.
type CompareRequest struct {
	// With are the branches and worktrees to merge this worktree with, whatever their
	// age. The default is trunk and the other active worktrees.
	With     []string
	Branches bool // the live branches that no worktree has checked out, too
	All      bool // every pair, and not only those that this worktree is in
	Diff     bool // fill in each conflict's Diff
}

// A Comparison answers [Board.Compare].
type Comparison struct {
	Conflicts []lease.MergeConflict `json:"conflicts"`
	Risks     []lease.Risk          `json:"risks"`
	// Skipped are the worktrees that were left out though they may have work, such as "bob (paused)".
	Skipped []string `json:"skipped,omitempty"`
}

// Compare is [Board.Forecast] with more choices.
func (b *Board) Compare(ctx context.Context, req CompareRequest) (Comparison, error) {
	var pieces []work.Scanned
	v, err := b.state.Read(ctx)
	if err == nil && len(req.With) > 0 {
		pieces, err = b.work.Named(ctx, b.state.Paths, req.With)
	} else if err == nil {
		pieces, err = b.work.Active(ctx, req.All)
	}
	if err != nil {
		return Comparison{}, err
	}
	f := collide.Forecast{Finder: b.work, AllPairs: req.All, Branches: req.Branches, Rivals: len(req.With) > 0, Diff: req.Diff}
	f.Name = func(p work.Piece) string {
		if p.Worktree.Root == "" {
			return p.Branch
		}
		return b.state.AgentIn(v, p.Worktree)
	}
	conflicts, risks, err := f.Of(ctx, pieces)
	if err != nil {
		return Comparison{}, err
	}
	c := Comparison{Conflicts: orEmpty(conflicts), Risks: orEmpty(risks)}
	if len(req.With) == 0 {
		left, err := b.work.Skipped(ctx)
		b.state.Warn(err)
		c.Skipped = b.skipped(left)
	}
	return c, nil
}

// skipped names the worktrees among some work that take no part in a forecast, and says why.
func (b *Board) skipped(all []work.Surveyed) (names []string) {
	for _, s := range all {
		if s.Worktree.Root != "" && (s.State == work.Paused || s.State == work.Dormant || s.State == work.Unreadable) {
			names = append(names, fmt.Sprintf("%s (%s)", b.state.Paths.Name(s.Worktree), s.State))
		}
	}
	return names
}
