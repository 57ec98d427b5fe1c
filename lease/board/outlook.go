package board

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

// An outlook finds, in the background, the parts of a snapshot that need git or
// the network, so that neither ever holds up the rest.
type outlook struct {
	stop func() // waits, so that a forecast can remove its scratch files

	mu    sync.Mutex
	found findings
}

type findings struct {
	files     []string
	landed    []string // ids of the leases whose merge has happened
	conflicts []lease.MergeConflict
	forecast  bool

	err, remoteErr error
}

func (b *Board) startOutlook(ctx context.Context) *outlook {
	ctx, cancel := context.WithCancel(ctx)
	var wg sync.WaitGroup
	o := &outlook{stop: func() { cancel(); wg.Wait() }}
	wg.Go(func() {
		for pause := time.Duration(0); rest(ctx, pause) == nil; {
			start := time.Now()
			err := o.survey(ctx, b)
			o.set(func(f *findings) { f.err = err })
			// The agents need the processor more: take a tenth of the time at most.
			pause = max(3*time.Second, 9*time.Since(start))
		}
	})
	wg.Go(func() {
		for pause := time.Duration(0); rest(ctx, pause) == nil; pause = freshFor {
			var warning error
			if b, err := b.reopen(ctx, func(err error) { warning = err }); err == nil {
				b.refresh(ctx, freshFor)
			}
			o.set(func(f *findings) { f.remoteErr = warning })
		}
	})
	return o
}

func (o *outlook) latest() findings {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.found
}

func (o *outlook) set(change func(*findings)) {
	o.mu.Lock()
	defer o.mu.Unlock()
	change(&o.found)
}

// survey publishes each finding as it comes, the quickest first.
func (o *outlook) survey(ctx context.Context, b *Board) error {
	b, err := b.reopen(ctx, nil)
	if err != nil {
		return nil // the snapshot itself says so
	}
	files, filesErr := b.trackedFiles(ctx)
	o.set(func(f *findings) { f.files = files })

	landed := b.landedHolds(ctx)
	o.set(func(f *findings) { f.landed = landed })

	conflicts, err := b.Forecast(ctx, true)
	o.set(func(f *findings) { f.conflicts, f.forecast = conflicts, err == nil })
	if err != nil {
		err = fmt.Errorf("cannot forecast conflicts: %w", err)
	}
	return errors.Join(filesErr, err)
}

func (b *Board) trackedFiles(ctx context.Context) ([]string, error) {
	_, commit, err := b.repo.Head(ctx)
	if commit == "" {
		return nil, err
	}
	out, err := b.repo.Git(ctx, "ls-tree", "-r", "-z", "--name-only", "--full-tree", commit)
	if err != nil {
		return nil, fmt.Errorf("cannot list the files: %w", err)
	}
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), nil
}

func (b *Board) landedHolds(ctx context.Context) (ids []string) {
	v, err := b.read(ctx)
	if err != nil {
		return nil
	}
	b.settleHolds(ctx, v, nil)
	for _, e := range v.Fresh() {
		if e.Details.Cause == lease.Merged {
			ids = append(ids, e.Details.Lease.ID)
		}
	}
	return ids
}

// reopen returns the board under today's settings, for a call that runs for
// days and may see the clone shared or unshared.
func (b *Board) reopen(ctx context.Context, warn func(error)) (*Board, error) {
	opts := b.opts
	opts.Warn = warn
	return Open(ctx, opts)
}

// rest returns after d, or when ctx ends.
func rest(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return context.Cause(ctx)
}
