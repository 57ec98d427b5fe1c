package state

import (
	"cmp"
	"context"
	"math"

	"github.com/git-dibs/git-dibs/lease/internal/identity"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/refstore"
)

// Update makes a decision under the writers' lock, and stores what it changed.
// Nothing is stored if it fails. The decision runs again if it lacked one of its
// [Facts], or if git moved the ref meanwhile, or another [Writer] did after its turn.
func Update[T any](ctx context.Context, s *Store, decide func(*View) (T, error)) (T, error) {
	for {
		var result, none T
		var v *View
		err := s.Locked(ctx, func(w *Writer) (err error) {
			if v, err = s.begin(ctx, w); err != nil || v.missing != nil {
				return err
			}
			if result, err = decide(v); err != nil || v.missing != nil || !v.Changed {
				return err
			}
			return s.write(ctx, v)
		})
		if v == nil {
			return none, err
		}
		if v.Writer = nil; v.missing != nil {
			for _, find := range v.missing {
				find()
			}
			continue
		}
		if err != nil {
			return none, err
		}
		if v.Changed {
			s.tidy(v)
		}
		if v.Changed && len(v.NewEvents) > 0 && s.Observe != nil {
			s.Observe(v.NewEvents)
		}
		return result, nil
	}
}

// Change is [Update] for a decision that has no result.
func (s *Store) Change(ctx context.Context, decide func(*View) error) error {
	_, err := Update(ctx, s, func(v *View) (struct{}, error) { return struct{}{}, decide(v) })
	return err
}

// Try is Change for a decision that usually changes nothing. It is made on a plain
// read first, and again under the lock only if there is something to store. Try
// returns the view that it last decided on, whose Changed says if it was stored.
func (s *Store) Try(ctx context.Context, decide func(*View)) (*View, error) {
	v, err := s.Read(ctx)
	if err != nil {
		return nil, err
	}
	if decide(v); !v.Changed {
		return v, nil
	}
	return Update(ctx, s, func(v *View) (*View, error) {
		decide(v)
		return v, nil
	})
}

// StoreExpiries writes what reading has found to have expired, and returns that view.
func (s *Store) StoreExpiries(ctx context.Context) (*View, error) {
	return Update(ctx, s, func(v *View) (*View, error) {
		v.Changed = v.Changed || len(v.NewEvents) > 0
		return v, nil
	})
}

// begin returns the view on which to decide.
func (s *Store) begin(ctx context.Context, w *Writer) (*View, error) {
	v, err := s.read(ctx)
	if err != nil {
		return nil, err
	}
	if v.Writer = w; s.Link != nil {
		switch mustStore, err := s.Link.Join(ctx, v); {
		case err != nil:
			return nil, err
		case mustStore:
			return nil, cmp.Or(s.write(ctx, v), refstore.ErrStale) // which starts the update again
		}
	}
	s.prepare(ctx, v)
	return v, nil
}

// write stores v as the next version of the ledger.
func (s *Store) write(ctx context.Context, v *View) error {
	segment, data := v.Journal.Seal(s.Segments(ctx), math.MaxInt, v.Now)
	if segment != "" {
		if _, err := v.Writer.Swap(ctx, segment, "", data); err != nil {
			return err
		}
	}
	v.Forget(identity.Process.Runs)
	v.Written = v.Now
	id, err := v.Writer.Swap(ctx, LeasesRef, v.blob, v.Encode())
	if err != nil {
		return err
	}
	s.keepIndex(v.Ledger, id)
	s.Memos.RemoveIf(memo.Index, func(f memo.File) bool { return f != s.index(id) })
	if segment != "" {
		s.Warn(s.dropSegments(ctx, v))
	}
	return nil
}
