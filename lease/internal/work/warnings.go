package work

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A Search is what git has said of others' changes to some patterns.
type Search struct {
	finder   *Finder // nil if there was nothing to search
	patterns []pattern.Pattern
	changes  []Change
	err      error
}

// Search looks for others' changes to patterns that this worktree lacks. It needs
// no ledger, so it can run while a claim is being pushed.
func (f *Finder) Search(ctx context.Context, patterns []pattern.Pattern) Search {
	if f.Quiet || f.Repo.Root == "" || f.Repo.Jujutsu() || len(patterns) == 0 {
		return Search{}
	}
	changes, err := f.Changes(ctx, patterns)
	return Search{f, patterns, changes, err}
}

// Found returns the search that some changes answer.
func (f *Finder) Found(patterns []pattern.Pattern, changes []Change) Search {
	return Search{finder: f, patterns: patterns, changes: changes}
}

// Unmerged names the agents behind what was found, and adds the work on other
// machines. All this is advice, so a search that failed is only a warning.
func (search Search) Unmerged(ctx context.Context, s *state.Store, v *state.View) (found []lease.Unmerged) {
	if search.finder == nil {
		return nil
	}
	if search.err != nil {
		s.Warn(fmt.Errorf("cannot look for unmerged work: %w", search.err))
	}
	agents := map[string]string{} // by worktree
	for _, c := range search.changes {
		u := lease.Unmerged{
			Path: c.Path, Agent: cmp.Or(c.Author, c.Branch), Worktree: c.Worktree.Root, Branch: c.Branch,
			State: lease.Uncommitted, Trunk: c.Trunk, Lines: c.Lines, Command: c.Command,
		}
		if root := c.Worktree.Root; root != "" {
			if agents[root] == "" {
				agents[root] = s.AgentIn(v, c.Worktree)
			}
			u.Agent = agents[root]
		}
		if c.Committed || c.Trunk {
			u.State = lease.Committed
		}
		found = append(found, u)
	}
	return append(found, search.finder.published(ctx, v, pattern.NewSet(search.patterns...))...)
}

// Untold returns the changes that an agent has not heard of, and takes them as told.
func Untold(s *state.Store, a ledger.Actor, changes []lease.Unmerged) []lease.Unmerged {
	return slices.DeleteFunc(slices.Clone(changes), func(u lease.Unmerged) bool {
		whose := cmp.Or(memo.Group(s.Paths.WorktreeAt(u.Worktree)), u.Worktree+"\x00"+u.Branch)
		return !s.Memos.File(memo.Told, "unmerged", a.Listener(), u.Path, whose).First()
	})
}
