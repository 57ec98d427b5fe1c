// Package unmerged finds the work that one worktree has and another lacks.
//
// Ancestry cannot tell that alone, since a squash, a rebase and a cherry-pick
// all deliver a change in a new commit. So each question is asked a file at a
// time: what has that side done to the file since the two parted, and has a
// commit of this side done the same since?
//
// Nothing here fetches, takes a lock, or writes anywhere but to the cache and
// to a temporary folder.
package unmerged

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Survey looks at a repository from one of its worktrees. Each method reads
// the repository afresh. The functions in it are never called concurrently.
type Survey struct {
	Repo     *gitrepo.Repo
	Trunk    string        // a branch such as main or origin/main; "" to find one
	Dormant  time.Duration // a worktree untouched for this long is passed over; 0 for never
	Now      time.Time
	Skip     func(gitrepo.Worktree) bool // reports a paused worktree; may be nil
	Exempt   func(path string) bool      // reports a path that is never warned of; may be nil
	CacheDir string                      // disposable, and may be read-only; "" for no cache
}

// A view is the repository as one call sees it.
type view struct {
	*Survey
	here    *site
	trunks  []*site // the local branch before the remote-tracking one, where they exist
	shallow string  // changes when a shallow clone is deepened; "" in a full clone
	objects objects
	answers sync.Map // a query's key to the func() (string, error) that runs it once
}

// A site is where work can be: a worktree, a branch or a lone commit.
type site struct {
	repo   *gitrepo.Repo // nil unless it is a worktree
	branch string
	tip    string // "" before the first commit
	trunk  bool
	remote bool
}

func (s *Survey) open(ctx context.Context) (*view, error) {
	v := &view{Survey: s, shallow: shallowStamp(s.Repo), objects: objects{repo: s.Repo}}
	var err error
	if v.here, err = visit(ctx, s.Repo); err != nil {
		return nil, err
	}
	v.trunks, err = findTrunks(ctx, s.Repo, s.Trunk)
	return v, err
}

func (v *view) close() { v.objects.close() }

func visit(ctx context.Context, repo *gitrepo.Repo) (*site, error) {
	branch, tip, err := repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	if repo.Root == "" {
		repo = nil
	}
	return &site{repo: repo, branch: branch, tip: tip}, nil
}

func (s *site) worktree() gitrepo.Worktree {
	if s.repo == nil {
		return gitrepo.Worktree{}
	}
	return s.repo.Worktree
}

func (s *Survey) isHere(w gitrepo.Worktree) bool { return w.GitDir == s.Repo.GitDir }

func (s *Survey) paused(w gitrepo.Worktree) bool { return s.Skip != nil && s.Skip(w) }

// tips returns the distinct commits that the sites are at.
func tips(sites ...*site) []string {
	var ids []string
	for _, s := range sites {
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
