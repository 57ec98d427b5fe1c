package board

import (
	"context"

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
	return Comparison{orEmpty(conflicts), orEmpty(risks)}, nil
}

// A Worktree is a checkout, and how its work stands.
type Worktree struct {
	Path   string `json:"path"`
	Branch string `json:"branch"`
	Agent  string `json:"agent"` // who was last seen there
	// State is "active", or why it raises no warnings: "current", "behind",
	// "landed", "dormant" or "paused".
	State string `json:"state"`
}

// Worktrees returns the repository's worktrees. It runs git in each.
func (b *Board) Worktrees(ctx context.Context) ([]Worktree, error) {
	states, err := b.work.WorktreeStates(ctx)
	if err != nil {
		return nil, err
	}
	v, err := b.state.Read(ctx)
	if err != nil {
		return nil, err
	}
	worktrees := []Worktree{}
	for _, s := range states {
		worktrees = append(worktrees, Worktree{
			Path: s.Worktree.Root, Branch: s.Branch, Agent: b.state.AgentIn(v, s.Worktree), State: string(s.State),
		})
	}
	return worktrees, nil
}
