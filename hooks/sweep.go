package hooks

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/hooks/internal/shell"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// guardSweep stops a git command that would take another agent's uncommitted changes.
func (g *guard) guardSweep(ctx context.Context, s shell.Sweep) error {
	repo, err := g.checkout(checkoutOf(s.Dir))
	if repo == nil || err != nil {
		return err
	}
	b, err := g.boardOf(ctx, repo)
	if b == nil || b.Settings().Guard == board.Off {
		return err
	}
	files, err := swept(ctx, repo, s)
	if err != nil {
		return err
	}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = filepath.Join(repo.Root, file)
	}
	verdict, err := b.Discard(ctx, paths...)
	if g.rule(verdict, sweeping); err != nil || verdict.Blocked || !s.Commit || !g.event.NoGitHooks {
		return err
	}

	// No pre-commit hook will run, so this is the only chance to do its work.
	if b, err = g.committer(ctx, repo); b == nil {
		return err
	}
	verdict, err = checkCommit(ctx, b, files)
	if g.rule(verdict, committing); !verdict.Blocked {
		_, head, _ := repo.Head(ctx)
		keep(memo(repo, headBefore, g.event.Session), head+"\n")
	}
	return err
}

// headBefore is the memo by which to tell, after a shell command, whether it committed.
const headBefore = "head"

// recordUnhooked does the work of the post-commit hook, where that has not run.
func (g *guard) recordUnhooked(ctx context.Context, sweeps []shell.Sweep) error {
	i := slices.IndexFunc(sweeps, func(s shell.Sweep) bool { return s.Commit })
	if i < 0 || !g.event.NoGitHooks {
		return nil
	}
	repo, err := g.checkout(checkoutOf(sweeps[i].Dir))
	if repo == nil || err != nil {
		return err
	}
	path := memo(repo, headBefore, g.event.Session)
	before := recall(path)
	if _, head, err := repo.Head(ctx); os.Remove(path) != nil || err != nil || before == head+"\n" {
		return err
	}
	b, err := g.committer(ctx, repo)
	if b == nil {
		return err
	}
	conflicts, err := recordCommit(ctx, b)
	g.told = append(g.told, labelled("warning: committed all the same", committing.findings(board.Verdict{Conflicts: conflicts}, g.opts.Now()))...)
	return err
}

// committer returns a board in the very worktree in which a commit is made.
func (g *guard) committer(ctx context.Context, repo *gitrepo.Repo) (*board.Board, error) {
	for _, b := range g.boards {
		if b.Repo().Root == repo.Root {
			return b, nil
		}
	}
	return g.open(ctx, repo.Root, repo.Environ())
}

// swept returns the changed files that s takes, as git names them.
func swept(ctx context.Context, repo *gitrepo.Repo, s shell.Sweep) ([]string, error) {
	if s.Unless != "" {
		if id, _ := repo.Resolve(ctx, "refs/heads/"+s.Unless); id != "" {
			return nil, nil
		}
	}
	untracked := "no"
	if s.Changes&shell.UntrackedFolders != 0 {
		untracked = "all"
	} else if s.Changes&shell.UntrackedFiles != 0 {
		untracked = "normal"
	}
	status := []string{"status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all", "--untracked-files=" + untracked, "--"}
	entries, err := listFrom(ctx, repo, s.Dir, append(status, s.Pathspecs...)...)
	if err != nil && len(s.Pathspecs) > 0 {
		return nil, nil // git will refuse the command's own pathspecs too
	}
	var files, staged []string
	for _, entry := range entries {
		switch {
		case len(entry) < 4 || strings.HasSuffix(entry, "/"):
		case entry[0] == '?' || entry[1] != ' ' && s.Changes&shell.Unstaged != 0:
			files = append(files, entry[3:])
		case entry[0] != ' ' && s.Changes&shell.Staged != 0:
			staged = append(staged, entry[3:])
		}
	}
	if s.Aborts {
		return notAborted(ctx, repo, staged), err
	}
	if err == nil {
		// What a merge has staged is no agent's work.
		staged, err = unlikeMerged(ctx, repo, staged)
	}
	return append(files, staged...), err
}

// notAborted leaves out the files that a stopped merge, cherry-pick or revert
// staged itself. If none has stopped, git will take nothing.
func notAborted(ctx context.Context, repo *gitrepo.Repo, staged []string) []string {
	if len(staged) == 0 {
		return nil
	}
	for _, commits := range []string{"HEAD...MERGE_HEAD", "CHERRY_PICK_HEAD^!", "REVERT_HEAD^!"} {
		if own, err := list(ctx, repo, "diff", "--name-only", "-z", "--no-renames", "--no-relative", commits, "--"); err == nil {
			return among(staged, own, false)
		}
	}
	return nil
}
