// Package verify runs the user's command on merged work, in a scratch checkout, and
// finds which work is to blame if it fails.
package verify

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// ErrNoCommand means that dibs.verify is not set.
var ErrNoCommand = errors.New("dibs.verify is not set: name the command that says whether a tree is good, " +
	"as in: git config dibs.verify 'go build ./... && go test ./...'")

// A Checker says whether trees are good. It is for one call.
type Checker struct {
	Repo     *gitrepo.Repo
	Command  string
	Timeout  time.Duration // 0 for none
	Again    bool          // the results of earlier calls do not count
	Progress func(string)

	objects *git.Scratch // has the commits that the repository lacks
	results map[string]Result
}

// A Candidate is some work, merged with trunk.
type Candidate struct {
	Commit, Tree string
	What         string // such as "main + alice"
}

// Check returns the result for a tree, and runs the command unless that is known.
func (c *Checker) Check(ctx context.Context, candidate Candidate) (Result, error) {
	return c.check(ctx, candidate, 1)
}

// Confirm is Check for a result by which someone would be blamed. Tests flake, so a tree
// has to fail twice.
func (c *Checker) Confirm(ctx context.Context, candidate Candidate) (Result, error) {
	return c.check(ctx, candidate, 2)
}

func (c *Checker) check(ctx context.Context, candidate Candidate, failures int) (Result, error) {
	home, err := homeOf(c.Repo)
	if err != nil {
		return Result{}, err
	}
	if c.results == nil {
		c.results = map[string]Result{}
	}
	stored := home.File(memo.Results, candidate.Tree, c.Command)
	r := c.results[candidate.Tree]
	r.log = stored + ".log"
	known := func() bool {
		var earlier Result
		if !c.Again && json.Unmarshal(stored.Bytes(), &earlier) == nil && (earlier.Passed || r.log.Exists()) {
			r.Passed, r.Failures = r.Passed || earlier.Passed, max(r.Failures, earlier.Failures)
		}
		return r.Passed || r.Failures >= failures
	}
	if known() {
		return r, nil
	}
	unlock, err := home.Named("lock").Await(ctx, func() { c.Progress("waiting for another run in the scratch checkout") })
	if err != nil {
		return r, err
	}
	defer unlock()
	for !known() { // whoever had the lock may have run this very tree
		if r.Passed, r.TimedOut, err = c.run(ctx, home, candidate, r.log); err != nil {
			return r, err
		}
		if r.ran = true; !r.Passed {
			r.Failures++
		}
		if c.results[candidate.Tree] = r; r.TimedOut {
			stored.Remove()
		} else {
			data, _ := json.Marshal(r) // which cannot fail
			stored.Replace(data)
		}
	}
	return r, nil
}
