package rivals

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/work"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// winnerOf has the id and the branch of the member that has landed. It outlasts that
// worktree, and any further work in it.
func (g Groups) winnerOf(group string) memo.File {
	return g.State.Memos.File(memo.Landing, "winner", group)
}

// earlierWork has the last commit that a member had made when it joined, if that had landed.
func (g Groups) earlierWork(group string, w gitrepo.Worktree) memo.File {
	return memo.At(w.GitDir).File(memo.Landing, "earlier", group)
}

func (g Groups) noteEarlierWork(ctx context.Context, group string, w gitrepo.Worktree) {
	if _, commit, _ := g.landedWork(ctx, w); commit != "" {
		g.earlierWork(group, w).Write(commit)
	}
}

// RecordWinner notes that a worktree's branch has landed, if it has rivals.
func (g Groups) RecordWinner(w gitrepo.Worktree, branch string) {
	if group := memo.Group(w); group != "" {
		g.winnerOf(group).Write(w.ID + "\n" + branch)
	}
}

// KeepWinner records that a worktree has won by a merge that was made by hand, if it has.
// That cannot be seen once it is removed.
func (g Groups) KeepWinner(ctx context.Context, w gitrepo.Worktree) {
	if id, branch, _ := g.winner(ctx, memo.Group(w)); branch != "" && id == w.ID {
		g.RecordWinner(w, branch)
	}
}

// BeatenBy returns the branch of a worktree's rival that has landed, or "".
func (g Groups) BeatenBy(ctx context.Context, w gitrepo.Worktree) (string, error) {
	id, branch, err := g.winner(ctx, memo.Group(w))
	if id == w.ID {
		return "", err
	}
	return branch, err
}

func (g Groups) winner(ctx context.Context, group string) (id, branch string, _ error) {
	if group == "" {
		return "", "", nil
	}
	if id, branch, ok := strings.Cut(g.winnerOf(group).Read(), "\n"); ok {
		return id, branch, nil
	}
	all, err := g.State.Repo.Worktrees()
	for _, w := range all {
		if memo.Group(w) == group {
			if branch, commit, err := g.landedWork(ctx, w); err != nil || commit != "" && commit != g.earlierWork(group, w).Read() {
				return w.ID, branch, err
			}
		}
	}
	return "", "", err
}

// landedWork returns a worktree's branch and the last commit that was made on it, if all
// its work has landed. Commits to trunk itself may be anyone's, and do not count.
func (g Groups) landedWork(ctx context.Context, w gitrepo.Worktree) (branch, commit string, _ error) {
	repo := g.State.Repo.In(w)
	branch, tip, _ := repo.Head(ctx) // one that cannot be read has landed nothing
	trunk, err := g.Finder.FindTrunk(ctx)
	if errors.Is(err, work.ErrNoTrunk) || tip == "" || branch == trunk.Branch {
		return "", "", nil
	}
	states, err := g.Finder.Finished(ctx, []work.Piece{{Branch: branch, Tip: tip, Worktree: w}})
	if err != nil || states[0] != work.Landed {
		return "", "", err
	}
	return cmp.Or(branch, tip[:12]), append(git.RecordOf(ctx, repo, "HEAD").Made, tip)[0], nil
}
