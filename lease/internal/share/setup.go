package share

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/refstore"
)

// Start shares through a ref on a remote. It changes nothing here unless it has
// proved that it can write the ref. The default ref is the one in the setting, and
// a bare name means a branch.
func (l *Link) Start(ctx context.Context, remote, ref string) error {
	old := l.Remote()
	next := &gitRemote{Link: l, to: Address{remote, cmp.Or(ref, old.Address().Ref)}}
	if !strings.HasPrefix(next.to.Ref, "refs/") {
		next.to.Ref = "refs/heads/" + next.to.Ref
	}
	if err := next.to.check(ctx, l.state.Repo); err != nil {
		return err
	}
	if _, err := l.state.Read(ctx); err != nil {
		return err
	}
	if err := next.connected(ctx, func(ctx context.Context, n *connection) error { return n.proveWritable(ctx) }); err != nil {
		return err
	}
	if old.Address() != next.to {
		old.Push(ctx)
	}
	l.fetched().Remove()
	if err := l.configure(ctx, next.to); err != nil {
		return err
	}
	next.warnUnsent(next.exchange(ctx, pushAlways.insisting()))
	return nil
}

// Stop goes back to leases that only this clone sees. It sends what it can first,
// and keeps every lease and note that it knows of.
func (l *Link) Stop(ctx context.Context) error {
	l.Remote().flush(ctx)
	return l.configure(ctx, Address{})
}

// configure stores the setting, and then the ledger, which links or unlinks that.
func (l *Link) configure(ctx context.Context, to Address) error {
	settings := [][2]string{{"dibs.remoteRef", to.Ref}, {"dibs.remote", to.Remote}}
	if to.Remote == "" {
		slices.Reverse(settings) // so that no one sees the remote without its ref
	}
	for _, s := range settings {
		if err := l.state.Repo.SetConfig(ctx, s[0], s[1]); err != nil {
			return err
		}
	}
	before := l.Remote().Address()
	if err := l.rereadSetting(); err != nil {
		return err
	}
	if l.Remote().Address().Remote != to.Remote {
		return errors.New("dibs.remote is set outside this repository; 'git config --show-origin dibs.remote' says where")
	}
	if before.Remote == "" && to.Remote == "" {
		return nil
	}
	return l.state.Change(ctx, func(*state.View) error { return nil })
}

// connected calls use with the remote's lock held.
func (r *gitRemote) connected(ctx context.Context, use func(context.Context, *connection) error) error {
	ctx, cancel := context.WithTimeout(ctx, commandPatience)
	defer cancel()
	n := r.connect()
	unlock, err := n.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return use(ctx, n)
}

// proveWritable pushes the remote's own state back to it. A host may let a ref be
// made and never moved, so a new one is then pushed again.
func (n *connection) proveWritable(ctx context.Context) error {
	for range 2 {
		p := &probe{conn: n, ctx: ctx}
		if err := n.pushUntilWon(ctx, nil, p); err != nil || p.existed {
			return err
		}
	}
	return fmt.Errorf("%s takes a push of %s, but a fetch does not find it", n.to.Remote, n.to.Ref)
}

// A probe is a push that changes nothing, but for making the ref.
type probe struct {
	conn    *connection
	ctx     context.Context
	existed bool // the ref, when we last looked
}

func (p *probe) learn(s refstore.Snapshot) error {
	_, _, err := p.conn.decode(p.ctx, s)
	return err
}

func (p *probe) propose(base refstore.Snapshot) (map[string][]byte, error) {
	if p.existed = base.Commit != ""; p.existed {
		return map[string][]byte{}, nil
	}
	return map[string][]byte{state.LeasesRef: new(ledger.Ledger).Encode()}, nil
}

func (*probe) awaitTurn(context.Context, refstore.Snapshot) bool { return false }

func (*probe) rivals(losses int) int { return losses }
