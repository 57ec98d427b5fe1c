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
	"github.com/git-dibs/git-dibs/refstore"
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
	to := b.address()
	s := Sharing{Remote: to.remote, Ref: to.ref, Clone: v.Clone, Unpushed: v.Backlog()}
	if b.shared() {
		s.SyncedAt = b.memory.touched(landmark, fetched)
	}
	return s, nil
}

// Share makes claims exclude those of every clone that shares through the same
// remote and ref, and merges this clone's state with the remote's. It changes
// nothing here unless it has proved that it can write the ref. The default ref
// is dibs.remoteRef, and a bare name means a branch.
func (b *Board) Share(ctx context.Context, remote, ref string) error {
	old := b.address()
	to := address{remote, cmp.Or(ref, old.ref)}
	if !strings.HasPrefix(to.ref, "refs/") {
		to.ref = "refs/heads/" + to.ref
	}
	if err := b.checkAddress(ctx, to); err != nil {
		return err
	}
	if _, err := b.read(ctx); err != nil {
		return err
	}
	if err := b.rehearse(ctx, to); err != nil {
		return err
	}
	if old.remote != "" && old != to {
		b.push(ctx)
	}
	for _, setting := range [][2]string{{"dibs.remoteRef", to.ref}, {"dibs.remote", to.remote}} {
		if _, err := b.repo.Git(ctx, "config", "--local", setting[0], setting[1]); err != nil {
			return err
		}
	}
	b.via.Store(&to)
	b.memory.forget(landmark, fetched)
	if err := b.change(ctx, func(*view) error { return nil }); err != nil { // writing links it
		return err
	}
	b.warnUnsent(b.exchange(ctx, pushAlways))
	return nil
}

func (b *Board) checkAddress(ctx context.Context, to address) error {
	if to.remote == "" || strings.HasPrefix(to.remote, "-") {
		return fmt.Errorf("bad remote %q", to.remote)
	}
	if _, err := b.repo.Git(ctx, "check-ref-format", to.ref); err != nil {
		return fmt.Errorf("bad ref name %q", to.ref)
	}
	if name, ok := strings.CutPrefix(to.ref+"/", "refs/dibs/"); ok {
		if first, _, _ := strings.Cut(name, "/"); first == leasesRef || first == notesRef || first+"/" == ledger.SegmentPrefix {
			return fmt.Errorf("%s is where each clone keeps its own state; choose another ref", to.ref)
		}
	}
	return nil
}

// rehearse pushes the remote's own state back to it. A host may let a ref be
// made and never moved, so a new one is then pushed again.
func (b *Board) rehearse(ctx context.Context, to address) error {
	ctx, cancel := context.WithTimeout(ctx, commandPatience)
	defer cancel()
	r := &rehearsal{ctx: ctx, to: b.connect(to), now: b.now()}
	unlock, err := r.to.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	for range 2 {
		err := r.to.contest(ctx, r, nil)
		if errors.Is(err, refstore.ErrRejected) && !strings.HasPrefix(to.ref, "refs/heads/") {
			return fmt.Errorf("%w\nif the host takes only branches, name one with --ref", err)
		}
		if err != nil || r.moved {
			return err
		}
	}
	return fmt.Errorf("%s takes a push of %s, but a fetch does not find it", to.remote, to.ref)
}

// A rehearsal contends for the remote without changing what it holds.
type rehearsal struct {
	ctx   context.Context
	to    *connection
	now   time.Time
	moved bool // the last push was to a ref that was already there
}

func (r *rehearsal) learn(s refstore.Snapshot) error {
	if _, err := r.to.leases(r.ctx, s, r.now); err != nil {
		return err
	}
	_, err := r.to.notes(r.ctx, s, r.now)
	return err
}

func (r *rehearsal) propose(base refstore.Snapshot) (map[string][]byte, error) {
	if r.moved = base.Commit != ""; r.moved {
		return map[string][]byte{}, nil
	}
	return map[string][]byte{leasesRef: new(ledger.Ledger).Encode()}, nil
}

// peek returns the remote's ledger without merging it.
func (b *Board) peek(ctx context.Context) (*ledger.Ledger, error) {
	ctx, cancel := context.WithTimeout(ctx, commandPatience)
	defer cancel()
	n := b.connect(b.address())
	unlock, err := n.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	s, err := n.fetch(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := n.notes(ctx, s, b.now()); err != nil {
		return nil, err
	}
	theirs, err := n.leases(ctx, s, b.now())
	return theirs.Ledger, err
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
	if err := b.readAddress(); err != nil {
		return err
	}
	if b.shared() {
		return errors.New("dibs.remote is set outside this repository; 'git config --show-origin dibs.remote' says where")
	}
	return b.change(ctx, func(*view) error { return nil }) // reading has unlinked it
}
