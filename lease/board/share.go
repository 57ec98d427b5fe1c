package board

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

// Sharing is how a clone shares its leases.
type Sharing struct {
	Remote string `json:"remote"` // "" if it does not
	Ref    string `json:"ref"`
	Clone  string `json:"clone"` // the id in its derived names
	// Unpushed counts the events that the remote has yet to get.
	Unpushed int       `json:"unpushed"`
	SyncedAt time.Time `json:"synced_at,omitzero"`
}

// Sharing returns the setting, without asking the remote.
func (b *Board) Sharing(ctx context.Context) (Sharing, error) {
	v, err := b.read(ctx)
	if err != nil {
		return Sharing{}, err
	}
	s := Sharing{Remote: b.settings.Remote, Ref: b.settings.RemoteRef, Clone: v.Clone, Unpushed: v.Backlog()}
	if b.shared() {
		s.SyncedAt = b.memory.touched(landmark, fetched)
	}
	return s, nil
}

// Share makes claims exclude those of every clone that shares through the same
// remote and ref. It merges this clone's state with the remote's and pushes the
// result, and only then changes the settings, which boards opened later follow.
// The default ref is dibs.remoteRef, and a bare name means a branch.
func (b *Board) Share(ctx context.Context, remote, ref string) error {
	if ref = cmp.Or(ref, b.settings.RemoteRef); !strings.HasPrefix(ref, "refs/") {
		ref = "refs/heads/" + ref
	}
	if remote == "" || strings.HasPrefix(remote, "-") {
		return fmt.Errorf("bad remote %q", remote)
	}
	if _, err := b.repo.Git(ctx, "check-ref-format", ref); err != nil {
		return fmt.Errorf("bad ref name %q", ref)
	}
	next := *b
	next.settings.Remote, next.settings.RemoteRef = remote, ref
	// The clone's state is not touched until the ref is known to be one of ours.
	if _, err := next.peek(ctx); err != nil {
		return err
	}
	if err := next.exchange(ctx, pushAlways); err != nil {
		return err
	}
	for _, setting := range [][2]string{{"dibs.remoteRef", ref}, {"dibs.remote", remote}} {
		if _, err := b.repo.Git(ctx, "config", "--local", setting[0], setting[1]); err != nil {
			return err
		}
	}
	return nil
}

// peek returns the remote's ledger without merging it.
func (b *Board) peek(ctx context.Context) (*ledger.Ledger, error) {
	x := b.exchanger(ctx)
	ctx, cancel := x.transfer(ctx)
	defer cancel()
	unlock, err := x.remote.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	s, err := x.remote.Fetch(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w %s: %w", errUnreachable, b.settings.Remote, err)
	}
	return x.decode(s)
}

// Unshare goes back to leases that only this clone sees. It sends what it can
// first, and keeps every lease and note that it knows of.
func (b *Board) Unshare(ctx context.Context) error {
	if b.shared() {
		b.warn(b.exchange(ctx, flush))
	}
	const notSet = 5
	for _, key := range []string{"dibs.remote", "dibs.remoteRef"} {
		_, err := b.repo.Git(ctx, "config", "--local", "--unset-all", key)
		if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != notSet) {
			return err
		}
	}
	next := *b
	next.settings.Remote = ""
	return next.change(ctx, func(*view) error { return nil }) // reading it has unlinked it
}
