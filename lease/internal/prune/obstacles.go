package prune

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// An obstacle is why a candidate stays. Its cause is in the JSON, and so may never be renamed.
type obstacle struct{ cause, reason string }

func because(cause, format string, args ...any) *obstacle {
	return &obstacle{cause, fmt.Sprintf(format, args...)}
}

// obstacle returns the first thing that keeps a candidate, or nil. Those that a flag or
// a name can lift come last, so that no one is advised to add one in vain.
func (s *survey) obstacle(ctx context.Context, c candidate, progress work.State) *obstacle {
	switch {
	case c.Branch == s.trunk:
		return because("trunk", "it is trunk")
	case progress == work.Active:
		return because("unlanded", "it has commits that have not landed on %s", s.trunk)
	case progress != work.Landed:
		return because("new", "it has had no work of its own")
	}
	if in := cmp.Or(s.inUse(ctx, c), s.neededElsewhere(c), s.workAside(c)); in != nil {
		return in
	}
	if c.folder != "" {
		in, err := s.files(ctx, c)
		if err != nil {
			return because("unreadable", "its files could not be checked: %v", err)
		}
		if in != nil {
			return in
		}
	}
	if upstream, ok := s.upstreams[c.Branch]; ok && !slices.Contains(s.Names, c.Branch) {
		return because("upstream", "its upstream %s still exists; name the branch to remove it", upstream)
	}
	return nil
}

// inUse finds what keeps a worktree, whatever files it has.
func (s *survey) inUse(ctx context.Context, c candidate) *obstacle {
	switch w := c.Worktree; {
	case c.folder == "":
		return nil
	case w.ID == "":
		return because("main", "it is checked out in the main worktree")
	case w.GitDir == s.State.Repo.GitDir:
		return because("current", "you are in it")
	case git.Locked(w):
		return because("locked", "it is locked")
	case w.Root == "":
		return because("missing", "its folder is gone; run 'git worktree repair' in it if it was moved, and else 'git worktree prune'")
	case memo.Paused(w, s.view.Now):
		return because("paused", "dibs is paused there, and cannot tell who is at work")
	}
	if names := s.view.SessionsIn(s.State.Paths.Place(ctx, c.Worktree)); names != nil {
		return because("session", "it has a live session: %s", prose.List(names))
	}
	if what := git.UnderWay(ctx, s.State.Repo.In(c.Worktree)); what != "" {
		return because("busy", "%s is under way there", what)
	}
	return nil
}

// neededElsewhere finds another worktree that has the candidate's branch.
func (s *survey) neededElsewhere(c candidate) *obstacle {
	for _, other := range s.candidates {
		switch {
		case c.Branch == "" || other.folder == c.folder:
		case other.Branch == c.Branch:
			return because("shared", "its branch is also checked out in %s", other.folder)
		case slices.Contains(other.awaited, c.Branch):
			return because("busy", "a rebase or bisect in %s needs its branch", other.folder)
		}
	}
	return nil
}

// workAside finds work of the candidate's that is in neither its commits nor its files.
func (s *survey) workAside(c candidate) *obstacle {
	if slices.ContainsFunc(s.stashes, func(stash git.Stash) bool {
		return stash.Branch == c.Branch || c.Branch == "" && stash.Base == c.Tip
	}) {
		return because("stash", "it has changes in the stash")
	}
	for _, r := range s.view.Holds(nil) {
		onBranch := c.Branch != "" && r.Hold.Branch == c.Branch
		inWorktree := c.folder != "" && r.Hold.Branch == "" && r.Hold.Worktree == c.Worktree.ID
		if !s.view.Foreign(r.Origin) && (onBranch || inWorktree) {
			return because("hold", "%s's hold on %s waits for it", r.Agent, prose.List(r.Patterns))
		}
	}
	return nil
}
