package hooks

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// PreCommit judges the commit that git is about to make. All that goes wrong is
// told to opts.Warn, and blocks nothing.
//
// Git does not tell a hook that a commit is an amendment, so one is judged by
// what it changes in the commit that it replaces.
func PreCommit(ctx context.Context, opts board.Options) (verdict board.Verdict) {
	inGitHook(ctx, "pre-commit", opts, func(b *board.Board) error {
		// For "commit -a" and "commit <path>", git names an index of just that commit.
		files, err := stagedAgainst(ctx, b.Repo())
		if err == nil {
			files, err = unlikeMerged(ctx, b.Repo(), files)
		}
		if err == nil {
			verdict, err = checkCommit(ctx, b, files)
		}
		return err
	})
	return verdict
}

// PostCommit journals the commit that git has just made, and returns the other
// agents' leases that it went into. All that goes wrong is told to opts.Warn.
func PostCommit(ctx context.Context, opts board.Options) (conflicts []lease.Conflict) {
	inGitHook(ctx, "post-commit", opts, func(b *board.Board) (err error) {
		conflicts, err = recordCommit(ctx, b)
		return err
	})
	return conflicts
}

func inGitHook(ctx context.Context, hook string, opts board.Options, job func(*board.Board) error) {
	r := newRun(hook, opts)
	r.attempt(func() error {
		b, err := board.Open(ctx, r.opts)
		if err != nil || b.Settings().Guard == board.Off {
			return err
		}
		return job(b)
	})
	r.finish()
}

func checkCommit(ctx context.Context, b *board.Board, files []string) (board.Verdict, error) {
	files, err := notReplayed(ctx, b.Repo(), files)
	if err != nil {
		return board.Verdict{}, err
	}
	if tip := squashing(b.Repo()); tip != "" {
		keep(squashMemo(b.Repo()), tip)
	}
	return b.CheckCommit(ctx, files)
}

func recordCommit(ctx context.Context, b *board.Board) ([]lease.Conflict, error) {
	repo := b.Repo()
	_, commit, err := repo.Head(ctx)
	if err != nil || commit == "" {
		return nil, err
	}
	// The reflog says how the commit was made, and what HEAD was before. It may be off.
	moves, _ := list(ctx, repo, "log", "--walk-reflogs", "-2", "-z", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
	var how, replaced string
	if len(moves) == 2 {
		_, how, _ = strings.Cut(moves[0], " ")
		replaced, _, _ = strings.Cut(moves[1], " ")
	}
	if rebasing(repo) && !strings.HasPrefix(how, "commit") {
		return nil, nil // it was recorded when it was first made
	}
	files, err := changedBy(ctx, repo, commit)
	if err == nil && strings.HasPrefix(how, "commit (amend)") {
		var amended []string
		amended, err = changedBy(ctx, repo, replaced, commit)
		files = among(files, amended, true)
	}
	if tip := recall(squashMemo(repo)); err == nil && repo.Format.IsID(tip) && os.Remove(squashMemo(repo)) == nil {
		var added []string
		added, err = changedBy(ctx, repo, tip, commit)
		files = among(files, added, true)
	}
	if err == nil {
		files, err = notReplayed(ctx, repo, files)
	}
	if err != nil {
		return nil, err
	}
	return b.RecordCommit(ctx, commit, files)
}

// stagedAgainst returns the files in which the index differs from a commit, by
// default HEAD. A rename counts as both its names.
func stagedAgainst(ctx context.Context, repo *gitrepo.Repo, commit ...string) ([]string, error) {
	diff := []string{"diff", "--cached", "--name-only", "-z", "--no-renames", "--no-relative", "--ignore-submodules=none"}
	return list(ctx, repo, slices.Concat(diff, commit, []string{"--"})...)
}

// changedBy returns the files in which one commit differs from all its parents,
// or two commits from each other.
func changedBy(ctx context.Context, repo *gitrepo.Repo, commits ...string) ([]string, error) {
	diff := []string{"diff-tree", "-r", "-c", "--root", "--no-commit-id", "--name-only", "-z", "--no-renames", "--ignore-submodules=none"}
	return list(ctx, repo, slices.Concat(diff, commits, []string{"--"})...)
}

// unlikeMerged leaves out the staged files that a merge in progress, or a
// squash, takes as they are from the other side.
func unlikeMerged(ctx context.Context, repo *gitrepo.Repo, files []string) ([]string, error) {
	// Even under reftable this is a file, as it can name several commits.
	heads := strings.Fields(recall(filepath.Join(repo.GitDir, "MERGE_HEAD")))
	// At pre-merge-commit, git has so far named them only in the environment.
	for _, entry := range repo.Environ() {
		if named, ok := strings.CutPrefix(entry, "GITHEAD_"); ok {
			head, _, _ := strings.Cut(named, "=")
			heads = append(heads, head)
		}
	}
	for _, head := range append(heads, squashing(repo)) {
		if len(files) > 0 && repo.Format.IsID(head) {
			differing, err := stagedAgainst(ctx, repo, head)
			if err != nil {
				return nil, err
			}
			files = among(files, differing, true)
		}
	}
	return files, nil
}

// squashing returns the tip of the branch that "git merge --squash" has staged,
// or "". Only the message that git proposes names it, and in no other language.
func squashing(repo *gitrepo.Repo) string {
	log, ok := strings.CutPrefix(recall(filepath.Join(repo.GitDir, "SQUASH_MSG")), "Squashed commit of the following:\n\ncommit ")
	if tip, _, _ := strings.Cut(log, "\n"); ok && repo.Format.IsID(tip) {
		return tip
	}
	return ""
}

// squashMemo passes that tip on to post-commit, by when git has forgotten it.
func squashMemo(repo *gitrepo.Repo) string {
	return privateFile(repo, filepath.Join("memos", "squash-"+repo.ID))
}

// notReplayed leaves out the files of the commit at which a rebase has stopped.
func notReplayed(ctx context.Context, repo *gitrepo.Repo, files []string) ([]string, error) {
	if len(files) == 0 || !rebasing(repo) {
		return files, nil
	}
	// Git exits 1 if the rebase has stopped between commits.
	stopped, _ := repo.Git(ctx, "rev-parse", "--quiet", "--verify", "REBASE_HEAD")
	if len(stopped) == 0 {
		return files, nil
	}
	replayed, err := changedBy(ctx, repo, strings.TrimSpace(string(stopped)))
	return among(files, replayed, false), err
}

func rebasing(repo *gitrepo.Repo) bool {
	return slices.ContainsFunc([]string{"rebase-merge", "rebase-apply"}, func(name string) bool {
		_, err := os.Lstat(filepath.Join(repo.GitDir, name))
		return err == nil
	})
}
