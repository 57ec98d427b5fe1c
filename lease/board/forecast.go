package board

import (
	"context"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/work"
)

// Forecast merges this worktree in memory with each other one and with trunk,
// uncommitted work included, and returns what would conflict. With all, it does
// so for every pair. It changes no file, index or ref.
func (b *Board) Forecast(ctx context.Context, all bool) ([]lease.MergeConflict, error) {
	found, err := b.work.Forecast(ctx, all)
	if err != nil {
		return nil, err
	}
	v, err := b.state.Read(ctx)
	if err != nil {
		return nil, err
	}
	name := func(s work.Side) string {
		if s.Trunk {
			return s.Branch
		}
		return b.state.AgentIn(v, s.Worktree)
	}
	conflicts := []lease.MergeConflict{}
	for _, c := range found {
		conflicts = append(conflicts, lease.MergeConflict{
			Path: c.Path, Kind: c.Kind, Between: [2]string{name(c.Between[0]), name(c.Between[1])},
		})
	}
	return conflicts, nil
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
