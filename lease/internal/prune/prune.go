// Package prune finds the worktrees and local branches whose work has all landed, and
// removes those that hold nothing else. Deciding changes nothing, and takes no lock.
package prune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git/change"
	"github.com/git-dibs/git-dibs/lease/internal/rivals"
	"github.com/git-dibs/git-dibs/lease/internal/share"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/internal/work"
)

// A Pruner decides what can be removed, and removes it.
type Pruner struct {
	State  *state.Store
	Share  *share.Link
	Finder *work.Finder

	Names   []string               // the branches and worktrees to consider; nil for all
	Only    func(work.Piece) bool  // narrows all down; may be nil
	Ignored bool                   // ignored files may go with their worktree
	Ours    func(path string) bool // reports an ignored file that may go in any case; may be nil
}

// An Outcome is what goes and what stays. Work that has not landed is in neither
// list, unless it was named.
type Outcome struct{ Removed, Kept []lease.Leftover }

func (o *Outcome) add(l lease.Leftover) {
	if l.Cause == "" {
		o.Removed = append(o.Removed, l)
	} else {
		o.Kept = append(o.Kept, l)
	}
}

// Decide returns what would be removed now.
func (p *Pruner) Decide(ctx context.Context) (o Outcome, _ error) {
	s, err := p.survey(ctx)
	if err != nil {
		return o, err
	}
	chosen, err := s.chosen()
	if err != nil {
		return o, err
	}
	states, err := p.Finder.Finished(ctx, pieces(chosen...))
	if err != nil {
		return o, err
	}
	for i, c := range chosen {
		if len(p.Names) > 0 || states[i] == work.Landed && c.Branch != s.trunk {
			o.add(c.leftover(s.obstacle(ctx, c, states[i])))
		}
	}
	return o, ctx.Err()
}

// Remove removes what Decide has found. That may have been long ago, so it decides on
// each again just before its turn. It goes on past one that git fails to remove.
func (p *Pruner) Remove(ctx context.Context, agreed []lease.Leftover) (o Outcome, err error) {
	if len(agreed) == 0 {
		return o, nil
	}
	if err := p.recordLandings(ctx); err != nil {
		return o, err
	}
	for _, l := range agreed {
		c, in, checkErr := p.recheck(ctx, l)
		if checkErr = cmp.Or(ctx.Err(), checkErr); checkErr != nil {
			return o, errors.Join(err, checkErr)
		}
		if in != nil {
			o.add(c.leftover(in))
		} else {
			err = errors.Join(err, p.remove(ctx, c, &o))
		}
	}
	return o, err
}

// recordLandings ends the holds whose work has landed, and tells other machines. Work
// that was amended after its release can be recognised only while its branch is there.
func (p *Pruner) recordLandings(ctx context.Context) error {
	published, err := p.Finder.PublishLandings(ctx, p.State)
	if err != nil {
		return err
	}
	v, err := p.Finder.WithHolds(p.State, nil).Try(ctx, func(*state.View) {})
	if err == nil && (published || v.Changed) {
		p.Share.Remote().Push(ctx)
	}
	return err
}

// recheck finds a leftover as it is now, and what has come in its way.
func (p *Pruner) recheck(ctx context.Context, l lease.Leftover) (candidate, *obstacle, error) {
	s, err := p.survey(ctx)
	if err != nil {
		return candidate{}, nil, err
	}
	i := slices.IndexFunc(s.candidates, func(c candidate) bool { return c.leftover(nil) == l })
	if i < 0 {
		was := candidate{Piece: work.Piece{Branch: l.Branch, Tip: l.Commit}, folder: l.Worktree}
		return was, because("moved", "it has changed since it was listed"), nil
	}
	c := s.candidates[i]
	states, err := p.Finder.Finished(ctx, pieces(c))
	if err != nil {
		return c, nil, err
	}
	return c, s.obstacle(ctx, c, states[0]), nil
}

// remove takes the worktree first. If a commit gets in after that, the branch stays to keep it.
func (p *Pruner) remove(ctx context.Context, c candidate, o *Outcome) error {
	failed := func(what string, err error) error {
		o.add(c.leftover(because("failed", "git could not remove it")))
		return fmt.Errorf("cannot remove %s: %w", what, err)
	}
	if c.folder != "" {
		rivals.Groups{State: p.State, Finder: p.Finder}.KeepWinner(ctx, c.Worktree)
		if err := change.RemoveWorktree(ctx, p.State.Repo, c.Worktree, c.Tip); err != nil {
			return failed(c.folder, err)
		}
	}
	if c.Branch != "" {
		if err := change.DeleteBranch(ctx, p.State.Repo, c.Branch, c.Tip); err != nil {
			if c.folder != "" {
				o.add(lease.Leftover{Worktree: c.folder, Commit: c.Tip})
				c.folder = ""
			}
			return failed(c.Branch, err)
		}
	}
	o.add(c.leftover(nil))
	return nil
}
