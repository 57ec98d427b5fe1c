package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A run is what every hook has: a way to open boards, and a list of what went wrong.
type run struct {
	hook     string
	opts     board.Options
	warn     func(error)
	boards   []*board.Board
	troubles []string
	start    time.Time // by the real clock

	unchecked []string // those troubles that the model must hear of too
}

func newRun(hook string, opts board.Options) *run {
	opts.Cache = cmp.Or(opts.Cache, new(board.Cache)) // one hook reads the leases several times
	r := &run{hook: hook, opts: opts, warn: opts.Warn, start: time.Now()}
	r.opts.Hook, r.opts.Interactive, r.opts.Warn = true, false, r.fail
	if opts.Env == nil {
		r.opts.Env = os.Environ()
	}
	if opts.Now == nil {
		r.opts.Now = time.Now
	}
	return r
}

func (r *run) getenv(key string) string { return gitrepo.Getenv(r.opts.Env, key) }

// attempt runs one step, so that its failure or panic stops nothing else.
func (r *run) attempt(step func() error) {
	defer func() {
		if cause := recover(); cause != nil {
			r.fail(fmt.Errorf("not checked, because git-dibs has a bug: %v", cause))
		}
	}()
	if err := step(); err != nil {
		r.fail(fmt.Errorf("not checked: %w", err))
	}
}

// fail records a trouble, once.
func (r *run) fail(err error) {
	if text := prose.Line(clip(err.Error(), maxFailureText)); !slices.Contains(r.troubles, text) {
		r.troubles = append(r.troubles, text)
		if errors.Is(err, board.ErrOutOfTime) || errors.Is(err, errGaveUp) {
			r.unchecked = append(r.unchecked, text)
		}
		if r.warn != nil {
			r.warn(err)
		}
	}
}

// open opens the board around a folder. Outside a repository, or after an
// uninstall, there is none, and nothing to guard.
func (r *run) open(ctx context.Context, dir string, env []string) (*board.Board, error) {
	opts := r.opts
	opts.Dir, opts.Env = dir, env
	b, err := board.Open(ctx, opts)
	if err == nil {
		r.boards = append(r.boards, b)
	} else if errors.Is(err, gitrepo.ErrNotRepository) || errors.Is(err, board.ErrUninstalled) {
		err = nil
	}
	return b, err
}

// finish logs the troubles, and returns a warning of those that are news: a
// hook fails in the same way at every tool.
func (r *run) finish() (warning string) {
	if len(r.troubles) == 0 {
		return ""
	}
	fresh := r.troubles
	if len(r.boards) > 0 {
		fresh = logFailures(r.boards[0].Repo(), r.hook, r.troubles, r.opts.Now())
	} else if repo, err := gitrepo.Find(r.opts.Dir, r.opts.Env); err == nil {
		fresh = logFailures(repo, r.hook, r.troubles, r.opts.Now())
	}
	if len(fresh) == 0 {
		return ""
	}
	return "git-dibs: " + fresh[0] + " (see 'git dibs doctor')"
}
