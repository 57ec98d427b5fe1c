package share

import (
	"context"
	"errors"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/refstore"
)

// none is the remote of a clone that does not share. Its own ledger has the last word.
type none struct{ to Address }

func (none) Refresh(context.Context, time.Duration) bool              { return false }
func (none) RefreshIf(context.Context, func(*state.View) bool)        {}
func (none) RefreshLater()                                            {}
func (none) Push(context.Context) bool                                { return false }
func (none) PushLater(context.Context)                                {}
func (none) KeepPlace(context.Context, *Place)                        {}
func (none) Watch(context.Context)                                    {}
func (none) poll(context.Context, time.Time)                          {}
func (none) LeaveQueue(context.Context)                               {}
func (none) Diagnose(context.Context, *state.View) []refstore.Problem { return nil }
func (none) SyncedAt() time.Time                                      { return time.Time{} }
func (n none) Address() Address                                       { return n.to }
func (none) isFinal(*attempt, []lease.Conflict, time.Time) bool       { return true }
func (none) flush(context.Context)                                    {}

func (none) Sync(context.Context, bool, func() (bool, error)) error {
	return errors.New("this clone is not shared; start with 'git dibs share <remote>'")
}

func (none) confirm(_ context.Context, a *attempt, meanwhile func()) (bool, error) {
	if a.Lease != nil {
		meanwhile()
	}
	return true, nil
}
