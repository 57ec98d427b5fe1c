package hooks

import (
	"context"
	"os"
	"slices"

	"github.com/git-dibs/git-dibs/hooks/internal/shell"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// guardGit stops a command whose runs of git would hurt another agent, and saves what they may discard.
func (g *guard) guardGit(ctx context.Context, e effects) {
	in := func(dir string, check func(*board.Board, *gitrepo.Repo) error) {
		g.attempt(func() error {
			repo, err := g.checkout(checkoutOf(dir))
			if repo == nil || err != nil || g.denial != "" {
				return err
			}
			b, err := g.boardOf(ctx, repo)
			if b == nil {
				return err
			}
			return check(b, repo)
		})
	}
	for _, m := range e.Moves {
		in(m.Dir, func(b *board.Board, repo *gitrepo.Repo) error { return g.guardMove(ctx, b, repo, m) })
	}
	if slices.ContainsFunc(e.Stashes, func(s shell.StashStep) bool { return s.Push == nil }) {
		in(e.Stashes[0].Dir, func(b *board.Board, _ *gitrepo.Repo) error { return g.guardStash(ctx, b, e.Stashes) })
	}
	for _, s := range e.Discards {
		in(s.Dir, func(b *board.Board, repo *gitrepo.Repo) error { return g.guardDiscard(ctx, b, repo, s) })
	}
	for _, dir := range e.AtRisk {
		in(dir, func(b *board.Board, _ *gitrepo.Repo) error { return b.SaveWork(ctx, dir) })
	}
}

func selection(s shell.Discard) board.Selection {
	return board.Selection{
		Dir: s.Dir, Pathspecs: s.Pathspecs, Abort: s.Aborts, Keeps: s.Keeps,
		Staged: s.Changes&shell.Staged != 0, Unstaged: s.Changes&shell.Unstaged != 0,
		Untracked: s.Changes&shell.UntrackedFiles != 0, UntrackedFolders: s.Changes&shell.UntrackedFolders != 0,
	}
}

func hasBranch(ctx context.Context, repo *gitrepo.Repo, name string) bool {
	id, _ := repo.Resolve(ctx, "refs/heads/"+name)
	return name != "" && id != ""
}

func (g *guard) guardDiscard(ctx context.Context, b *board.Board, repo *gitrepo.Repo, s shell.Discard) error {
	if hasBranch(ctx, repo, s.Unless) || s.Keeps && b.Settings().Guard == board.Off {
		return nil
	}
	verdict, err := b.CheckDiscard(ctx, selection(s))
	if g.rule(verdict, discarding); err != nil || verdict.Blocked || !s.Commit || !g.event.NoGitHooks {
		return err
	}
	return g.checkUnhooked(ctx, repo, selection(s))
}

func (g *guard) guardMove(ctx context.Context, b *board.Board, repo *gitrepo.Repo, m shell.Move) error {
	if m.OrFile && m.Branch != "-" && !hasBranch(ctx, repo, m.Branch) {
		if files, _ := repo.Files(ctx, gitrepo.FileQuery{Dir: m.Dir, Pathspecs: []string{m.Branch}, Tracked: true}); len(files) > 0 {
			if _, err := os.Lstat(gitrepo.PathFrom(m.Dir, m.Branch)); err == nil {
				return nil // then it is among the discards already
			}
			return g.guardDiscard(ctx, b, repo, shell.Discard{Dir: m.Dir, Pathspecs: []string{m.Branch}, Changes: shell.Unstaged})
		}
	}
	verdict, err := b.CheckHeadMove(ctx, board.HeadMove{Dir: m.Dir, Switch: m.Switch, Branch: m.Branch, Onto: m.Onto, Replays: m.Replays})
	g.rule(verdict, discarding)
	return err
}

// guardStash leaves out the steps in any other repository than the first.
func (g *guard) guardStash(ctx context.Context, b *board.Board, all []shell.StashStep) error {
	var steps []board.StashStep
	for _, s := range all {
		step := board.StashStep{Entry: s.Entry, All: s.All, Removes: s.Removes, Named: s.Named}
		if s.Push != nil {
			step.Push = new(selection(*s.Push))
		}
		for _, w := range s.Written {
			step.Written = append(step.Written, w.Path)
		}
		if b.Contains(s.Dir) {
			steps = append(steps, step)
		}
	}
	verdict, err := b.CheckStash(ctx, all[0].Dir, steps...)
	if verdict.Blocked {
		g.rule(verdict, discarding)
	} else {
		g.told = append(g.told, incidentLines(verdict.Incidents)...)
	}
	return err
}
