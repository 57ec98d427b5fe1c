package board

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// pauseFile holds the time at which a pause ends, or nothing if it has no end.
// It is in the worktree's own git folder, so that it goes when the worktree does.
func pauseFile(w gitrepo.Worktree) string { return filepath.Join(w.GitDir, "dibs", "paused") }

// Pause takes the worktree out of coordination for d, or until [Board.Resume]
// if d is zero. It releases, and returns, the automatic claims made there and
// the agent's own.
func (b *Board) Pause(ctx context.Context, d time.Duration) ([]lease.Lease, error) {
	var until []byte
	if d > 0 {
		until = b.now().Add(d).AppendFormat(nil, time.RFC3339Nano)
	}
	defer b.push(ctx)
	return update(ctx, b, func(v *view) ([]lease.Lease, error) {
		path := pauseFile(b.repo.Worktree)
		return v.Vacate(v.actor, v.now), create(path, func() error { return os.WriteFile(path, until, 0o666) })
	})
}

// Resume ends the worktree's pause, if it has one.
func (b *Board) Resume() error {
	if err := os.Remove(pauseFile(b.repo.Worktree)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (b *Board) paused(w gitrepo.Worktree) bool {
	data, err := os.ReadFile(pauseFile(w))
	if err != nil {
		return false
	}
	until, err := time.Parse(time.RFC3339Nano, string(data))
	return err != nil || b.now().Before(until)
}

// pretend grants a claim in a paused worktree, against an empty ledger.
func (b *Board) pretend(ctx context.Context, c ledger.Claim) (Grant, error) {
	v, err := b.read(ctx)
	if err != nil {
		return Grant{}, err
	}
	granted, _, err := new(ledger.Ledger).Claim(v.actor, c, v.now)
	return Grant{Granted: err == nil, Lease: granted, Paused: true}, err
}
