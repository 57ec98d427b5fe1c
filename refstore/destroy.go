package refstore

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"
)

// Destroy deletes every ref under refs/dibs/, the loose objects that the store
// wrote and the private folder. Objects that git has packed go at a later gc.
func (s *Store) Destroy(ctx context.Context) error {
	if err := s.underLock(s.deleteAll)(ctx); err != nil {
		return err
	}
	return markReadOnly(os.RemoveAll(s.dir))
}

func (s *Store) deleteAll(ctx context.Context, w *Writer) error {
	w.removeDeadLocks()
	names, err := s.List(ctx, "")
	if err != nil {
		return err
	}
	var script strings.Builder
	for _, name := range names {
		if !s.repo.Format.Reftable {
			if _, err := s.repo.Resolve(ctx, namespace+name); err != nil {
				_ = os.Remove(s.refPath(name)) // git will not delete a ref that it cannot read
			}
		}
		fmt.Fprintf(&script, "delete %s%s\x00\x00", namespace, name)
	}
	if err := s.runToCompletion(ctx, script.String(), "update-ref", "--no-deref", "-z", "--stdin"); err != nil {
		return err
	}
	_ = os.Remove(s.gitPath(namespace)) // git keeps the empty folder
	markers, err := s.markers(live, superseded, pending)
	if err != nil || s.gcRunning() {
		return err
	}
	return w.collect(ctx, markers, time.Minute)
}
