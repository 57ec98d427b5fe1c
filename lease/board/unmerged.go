package board

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/unmerged"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

func (b *Board) survey(from *gitrepo.Repo) *unmerged.Survey {
	return &unmerged.Survey{
		Repo: from, Trunk: b.settings.Trunk, Dormant: b.settings.Dormant, Now: b.now(),
		Skip: b.paused, Exempt: b.settings.exempts, CacheDir: filepath.Join(b.store.Dir(), "cache"),
	}
}

// unmerged returns others' changes to patterns that a worktree lacks. They are
// advice, so failing to find them is only a warning.
func (b *Board) unmerged(ctx context.Context, from *gitrepo.Repo, patterns []pattern.Pattern) []lease.Unmerged {
	return b.report(ctx, b.search(ctx, from, patterns))
}

// A search is what git says of unmerged work. Making one needs no ledger.
type search struct {
	survey   *unmerged.Survey // nil if there is nothing to search
	patterns []pattern.Pattern
	changes  []unmerged.Change
	err      error
}

func (b *Board) search(ctx context.Context, from *gitrepo.Repo, patterns []pattern.Pattern) (s search) {
	if b.settings.Unmerged != Off && from.Root != "" {
		s.survey, s.patterns = b.survey(from), patterns
		s.changes, s.err = s.survey.Changes(ctx, patterns)
	}
	return s
}

// report names the authors of what a search found, and adds other machines' work.
func (b *Board) report(ctx context.Context, s search) []lease.Unmerged {
	if s.err != nil {
		b.warn(fmt.Errorf("cannot look for unmerged work: %w", s.err))
	}
	if s.survey == nil || len(s.changes) == 0 && !b.shared() {
		return nil
	}
	v, err := b.read(ctx)
	if err != nil {
		b.warn(err)
		return nil
	}
	var found []lease.Unmerged
	for _, c := range s.changes {
		u := lease.Unmerged{
			Path: c.Path, Agent: cmp.Or(c.Author, c.Branch), Worktree: c.Worktree.Root, Branch: c.Branch,
			State: lease.Uncommitted, Trunk: c.Trunk, Lines: c.Lines, Command: c.Command,
		}
		if !c.Trunk {
			u.Agent = b.workerIn(v, c.Worktree)
		}
		if c.Committed || c.Trunk {
			u.State = lease.Committed
		}
		found = append(found, u)
	}
	return append(found, b.published(ctx, v, s.survey, pattern.NewSet(s.patterns...))...)
}

func (b *Board) workerIn(v *view, w gitrepo.Worktree) string {
	return v.WorkerIn(ledger.Place{Checkout: b.checkoutName(w), Worktree: w.Root})
}

// untold returns the changes that an agent has not heard of, and takes them as told.
func (b *Board) untold(a ledger.Actor, changes []lease.Unmerged) []lease.Unmerged {
	return slices.DeleteFunc(slices.Clone(changes), func(u lease.Unmerged) bool {
		return !b.memory.first("unmerged", listener(a), u.Path, u.Worktree, u.Branch)
	})
}

// asConflicts lets the journal record a denial for unmerged work like any other.
func asConflicts(changes []lease.Unmerged) []lease.Conflict {
	conflicts := make([]lease.Conflict, len(changes))
	for i, u := range changes {
		conflicts[i] = lease.Conflict{Pattern: u.Path, Example: u.Path, Holder: lease.Lease{Agent: u.Agent}}
	}
	return conflicts
}
