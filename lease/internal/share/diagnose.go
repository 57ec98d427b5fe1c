package share

import (
	"context"
	"errors"
	"fmt"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/share/replica"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/prose"
	"github.com/git-dibs/git-dibs/refstore"
)

// Diagnose fetches the remote's state, and does not merge it.
func (r *gitRemote) Diagnose(ctx context.Context, v *state.View) []refstore.Problem {
	var theirs replica.Remote
	err := r.connected(ctx, func(ctx context.Context, n *connection) error {
		s, err := n.fetch(ctx)
		if err == nil {
			theirs, _, err = n.decode(ctx, s)
		}
		return err
	})
	switch {
	case errors.Is(err, errUnreachable):
		return []refstore.Problem{{What: err.Error(), Remedy: "make 'git fetch' work for it, or stop sharing with 'git dibs share --off'"}}
	case errors.Is(err, refstore.ErrReadOnly):
		return nil // a sandbox cannot fetch, and that is not the remote's fault
	case err != nil:
		return []refstore.Problem{{What: err.Error(), Remedy: "upgrade git-dibs if the format is newer; else delete that ref on the remote, and each clone will send its leases again"}}
	}
	clone, ahead := replica.Skew(theirs.Ledger, v.Clone, r.state.Now())
	if clone == "" {
		return nil
	}
	way := "ahead of"
	if ahead < 0 {
		way = "behind"
	}
	return []refstore.Problem{{
		What:   fmt.Sprintf("the clock of clone %s is at least %s %s this machine's", clone, prose.Span(ahead.Abs()), way),
		Remedy: fmt.Sprintf("set both clocks: leases are safe only while they agree within %s", ledger.MaxSkew),
	}}
}
