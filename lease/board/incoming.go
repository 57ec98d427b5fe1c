package board

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/refstore"
)

// leases returns the ledger in a version of the remote, checked.
func (n *connection) leases(ctx context.Context, s refstore.Snapshot, now time.Time) (_ ledger.Remote, err error) {
	read := func(name string) ([]byte, error) {
		data, err := n.Read(ctx, s, name)
		if err == nil && data == nil {
			err = errors.New("it is missing, so this ref is not one that git-dibs wrote")
		}
		return data, err
	}
	r := ledger.Remote{Ledger: new(ledger.Ledger), Commit: string(s.Commit), Sealed: read}
	if s.Commit == "" {
		return r, nil
	}
	data, err := read(leasesRef)
	if err == nil {
		r.Ledger, err = ledger.DecodeShared(data, now)
	}
	return r, n.unusable(leasesRef, err)
}

// notes returns the notes in a version of the remote, checked.
func (n *connection) notes(ctx context.Context, s refstore.Snapshot, now time.Time) (*ledger.Notebook, error) {
	book := new(ledger.Notebook)
	data, err := n.Read(ctx, s, notesRef)
	if err == nil && data != nil {
		book, err = ledger.DecodeSharedNotebook(data, now)
	}
	return book, n.unusable(notesRef, err)
}

func (n *connection) unusable(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot use %q in %s on %s: %w", name, n.ref, n.remote, err)
}
