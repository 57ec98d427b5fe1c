package board

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/share"
	"github.com/git-dibs/git-dibs/lease/internal/state"
)

// A background finds the parts of a snapshot that need git or the network, so that
// neither ever delays the rest.
type background struct {
	mu    sync.Mutex
	found findings
}

type findings struct {
	files     []string
	landed    []string // ids of the holds whose work has landed
	conflicts []lease.MergeConflict
	forecast  bool

	err, remoteErr error
}

// start returns a function that stops the work, and waits for a forecast to remove
// its scratch files.
func (g *background) start(ctx context.Context, b *Board) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var wg sync.WaitGroup
	wg.Go(func() {
		for pause := time.Duration(0); state.Sleep(ctx, pause) == nil; {
			start := time.Now()
			if b, err := b.reopen(ctx, nil); err == nil { // else the snapshot itself says why not
				err = g.askGit(ctx, b)
				g.set(func(f *findings) { f.err = err })
			}
			// The agents need the processor more: take a tenth of the time at most.
			pause = max(3*time.Second, 9*time.Since(start))
		}
	})
	wg.Go(func() {
		for pause := time.Duration(0); state.Sleep(ctx, pause) == nil; pause = share.FreshFor {
			var warning error
			if b, err := b.reopen(ctx, func(err error) { warning = err }); err == nil {
				b.share.Remote().Refresh(ctx, share.FreshFor)
			}
			g.set(func(f *findings) { f.remoteErr = warning })
		}
	})
	return func() { cancel(); wg.Wait() }
}

func (g *background) latest() findings {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.found
}

func (g *background) set(change func(*findings)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	change(&g.found)
}

// askGit sets each finding as it comes, the quickest first.
func (g *background) askGit(ctx context.Context, b *Board) error {
	var files, landed []string
	_, commit, filesErr := b.Repo().Head(ctx)
	if commit != "" {
		if files, filesErr = git.FilesOf(ctx, b.Repo(), commit); filesErr != nil {
			filesErr = fmt.Errorf("cannot list the files: %w", filesErr)
		}
	}
	g.set(func(f *findings) { f.files = files })

	if v, err := b.work.WithHolds(b.state, nil).Read(ctx); err == nil {
		for _, e := range v.NewEvents {
			if e.Details.Cause == lease.Merged {
				landed = append(landed, e.Details.Lease.ID)
			}
		}
	}
	g.set(func(f *findings) { f.landed = landed })

	conflicts, err := b.Forecast(ctx, true)
	g.set(func(f *findings) { f.conflicts, f.forecast = conflicts, err == nil })
	if err != nil {
		err = fmt.Errorf("cannot forecast conflicts: %w", err)
	}
	return errors.Join(filesErr, err)
}
