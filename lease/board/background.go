package board

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/fleet"
	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/share"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// A background finds the parts of a snapshot that need git or the network, so that
// neither ever delays the rest.
type background struct {
	mu    sync.Mutex
	found findings
}

type findings struct {
	files    []string
	landed   map[string]time.Time // by id, when each hold's work was first seen to have landed
	forecast forecast

	err, remoteErr error
}

// A forecast is a survey of all the work.
type forecast struct {
	fleet.Findings
	at      time.Time // when it began
	skipped []string  // such as "bob (paused)"
}

// caveats says why there may be more conflicts than f has, once it is older than freshFor too.
func (f forecast) caveats(now time.Time, freshFor time.Duration) (lines []string) {
	if age := now.Sub(f.at); f.Forecast && age >= freshFor {
		lines = append(lines, "the forecast is "+prose.Span(age)+" old")
	}
	if len(f.skipped) > 0 {
		lines = append(lines, "not checked: "+prose.List(f.skipped))
	}
	return lines
}

// start returns a function that stops the work, and waits for a forecast to remove
// its scratch files.
func (g *background) start(ctx context.Context, b *Board) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var wg sync.WaitGroup
	wg.Go(func() {
		for pause := time.Duration(0); state.Sleep(ctx, pause) == nil; {
			start := time.Now()
			if b, err := b.reopenOrMove(ctx, nil); err == nil { // else the snapshot itself says why not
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
			if b, err := b.reopenOrMove(ctx, func(err error) { warning = err }); err == nil {
				b.share.Remote().Watch(ctx)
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
	var files []string
	_, commit, filesErr := b.Repo().Head(ctx)
	if commit != "" {
		if files, filesErr = git.FilesOf(ctx, b.Repo(), commit); filesErr != nil {
			filesErr = fmt.Errorf("cannot list the files: %w", filesErr)
		}
	}
	g.set(func(f *findings) { f.files = files })

	v, err := b.work.WithHolds(b.state, nil).Read(ctx)
	if err != nil {
		return filesErr // the snapshot itself says why the leases cannot be read
	}
	landed, before := map[string]time.Time{}, g.latest().landed
	for _, e := range v.NewEvents {
		if l := e.Details.Lease; e.Details.Cause == lease.Merged {
			landed[l.ID] = cmp.Or(before[l.ID], e.At)
		}
	}
	g.set(func(f *findings) { f.landed = landed })

	found := forecast{at: b.state.Now()}
	found.Findings, err = b.surveyor().Survey(ctx)
	found.skipped = b.skipped(found.Work)
	g.set(func(f *findings) { f.forecast = found })
	return errors.Join(filesErr, err)
}
