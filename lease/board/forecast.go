package board

import (
	"context"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/unmerged"
)

// Forecast merges this worktree in memory with each other one and with trunk,
// uncommitted work included, and returns what would conflict. With all, it does
// so for every pair. It changes no file, index or ref.
func (b *Board) Forecast(ctx context.Context, all bool) ([]lease.MergeConflict, error) {
	clashes, err := b.survey(b.repo).Forecast(ctx, all)
	if err != nil {
		return nil, err
	}
	v, err := b.read(ctx)
	if err != nil {
		return nil, err
	}
	name := func(s unmerged.Side) string {
		if s.Trunk {
			return s.Branch
		}
		return b.workerIn(v, s.Worktree)
	}
	conflicts := []lease.MergeConflict{}
	for _, c := range clashes {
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
	standings, err := b.survey(b.repo).Standings(ctx)
	if err != nil {
		return nil, err
	}
	v, err := b.read(ctx)
	if err != nil {
		return nil, err
	}
	worktrees := []Worktree{}
	for _, s := range standings {
		worktrees = append(worktrees, Worktree{
			Path: s.Worktree.Root, Branch: s.Branch, Agent: b.workerIn(v, s.Worktree), State: string(s.State),
		})
	}
	return worktrees, nil
}
