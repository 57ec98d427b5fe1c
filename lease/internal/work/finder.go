// Package work finds the work that one worktree has and another lacks, and tells
// when it has landed. That gives the warnings, the holds and the forecasts.
//
// Ancestry cannot tell that alone, since a squash, a rebase and a cherry-pick
// all deliver a change in a new commit. So each question is asked a file at a
// time: what has that side done to the file since the two parted, and has a
// commit of this side done the same since?
package work

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Finder looks at a repository from one of its worktrees. Each method reads the
// repository afresh.
type Finder struct {
	Repo    *gitrepo.Repo
	Trunk   string                 // a branch such as main or origin/main; "" to find one
	Dormant time.Duration          // a worktree untouched for this long is passed over; 0 for never
	Exempt  func(path string) bool // may be nil
	Quiet   bool                   // there are to be no warnings of unmerged changes
	Now     func() time.Time
	Scans   *git.Scans // may be nil

	IgnoredBranches []string // globs; such a branch is live work only while it is checked out
}

// In returns the finder for another worktree.
func (f Finder) In(repo *gitrepo.Repo) *Finder {
	f.Repo = repo
	return &f
}

// A reader is the repository as one call sees it.
type reader struct {
	*Finder
	here    *side
	trunks  []*side // the local branch before the remote-tracking one, where they exist
	history *git.History
	objects *git.Objects
}

// A side is one side of a comparison: a worktree, a branch or a lone commit.
type side struct {
	repo   *gitrepo.Repo // nil unless it is a worktree
	branch string
	tip    string // "" before the first commit
	trunk  bool
	remote bool
}

func (f *Finder) open(ctx context.Context) (*reader, error) {
	r := &reader{Finder: f, history: git.NewHistory(f.Repo), objects: git.NewObjects(f.Repo)}
	var err error
	if r.here, err = visit(ctx, f.Repo); errors.Is(err, errJujutsu) {
		r.here = &side{} // the others' work can still be read
	} else if err != nil {
		return nil, err
	}
	r.trunks, err = findTrunks(ctx, f.Repo, f.Trunk)
	return r, err
}

func (r *reader) close() { r.objects.Close() }

var errJujutsu = errors.New("git cannot tell what has changed in a jj workspace")

// visit returns the side of a worktree.
func visit(ctx context.Context, repo *gitrepo.Repo) (*side, error) {
	if repo.Jujutsu() {
		return nil, errJujutsu
	}
	branch, tip, err := repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	if repo.Root == "" {
		repo = nil
	}
	return &side{repo: repo, branch: branch, tip: tip}, nil
}

func (s *side) worktree() gitrepo.Worktree {
	if s.repo == nil {
		return gitrepo.Worktree{}
	}
	return s.repo.Worktree
}

func (f *Finder) isHere(w gitrepo.Worktree) bool { return w.GitDir == f.Repo.GitDir }

func (f *Finder) paused(w gitrepo.Worktree) bool { return memo.Paused(w, f.Now()) }

// tips returns the distinct commits that the sides are at.
func tips(sides ...*side) []string {
	var ids []string
	for _, s := range sides {
		if s.tip != "" && !slices.Contains(ids, s.tip) {
			ids = append(ids, s.tip)
		}
	}
	return ids
}

// inParallel maps items through f, which spends its time waiting for git.
func inParallel[In, Out any](items []In, f func(In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i, item := range items {
		group.Go(func() (err error) {
			results[i], err = f(item)
			return err
		})
	}
	return results, group.Wait()
}
