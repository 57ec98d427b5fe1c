package share

import (
	"context"
	"errors"
	"fmt"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/notes"
	"github.com/git-dibs/git-dibs/lease/internal/share/replica"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/refstore"
)

// decode returns the ledger and the notes in a version of the remote, checked.
func (n *connection) decode(ctx context.Context, s refstore.Snapshot) (replica.Remote, *notes.Book, error) {
	leases, err := n.leases(ctx, s)
	if err != nil {
		return leases, nil, err
	}
	book := new(notes.Book)
	data, err := n.Read(ctx, s, notes.Ref)
	if err == nil && data != nil {
		book, err = notes.DecodeShared(data, n.now())
	}
	return leases, book, n.unusable(notes.Ref, err)
}

func (n *connection) leases(ctx context.Context, s refstore.Snapshot) (_ replica.Remote, err error) {
	read := func(name string) ([]byte, error) {
		data, err := n.Read(ctx, s, name)
		if err == nil && data == nil {
			err = errors.New("it is missing, so this ref is not one that git-dibs wrote")
		}
		return data, err
	}
	r := replica.Remote{Ledger: new(ledger.Ledger), Commit: string(s.Commit), Sealed: read}
	if s.Commit == "" {
		return r, nil
	}
	data, err := read(state.LeasesRef)
	if err == nil {
		r.Ledger, err = replica.Decode(data, n.now())
	}
	return r, n.unusable(state.LeasesRef, err)
}

func (n *connection) unusable(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot use %q in %s on %s: %w", name, n.to.Ref, n.to.Remote, err)
}
