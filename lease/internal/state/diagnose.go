package state

import (
	"context"
	"errors"
	"fmt"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/prose"
	"github.com/git-dibs/git-dibs/refstore"
)

// DiagnoseRefs looks for damage to the refs and their objects. If the ledger's blob is
// lost but its index is whole, that comes first, since no other remedy keeps all of it.
func (s *Store) DiagnoseRefs(ctx context.Context) []refstore.Problem {
	id, _ := s.Refs.Resolve(ctx, LeasesRef)
	if _, indexed := ledger.FromIndex(s.index(id).Bytes(), string(id)); indexed {
		if _, err := s.Refs.Read(ctx, LeasesRef); err != nil {
			return []refstore.Problem{{
				What:   fmt.Sprintf("refs/dibs/%s names object %s, which is missing or corrupt", LeasesRef, id),
				Remedy: "store the leases again from their index",
				Fix:    s.storeAgain,
			}}
		}
	}
	return s.Refs.Diagnose(ctx)
}

func (s *Store) storeAgain(ctx context.Context) error {
	return s.Change(ctx, func(v *View) error {
		v.Changed = true
		return nil
	})
}

// Diagnose looks for what is wrong within a ledger that can be read.
func (s *Store) Diagnose(ctx context.Context, v *View) (problems []refstore.Problem) {
	for _, segment := range v.Journal.Segments {
		if _, err := ledger.DecodeSegment(segment.Name, s.Segments(ctx)); err != nil {
			problems = append(problems, refstore.Problem{
				What:   fmt.Sprintf("part of the journal cannot be read: %v", err),
				Remedy: "go on without those events",
				Fix: func(ctx context.Context) error {
					return s.Change(ctx, func(v *View) error {
						v.Journal.DropSegment(segment.Name)
						v.Changed = true
						return nil
					})
				},
			})
		}
	}
	if v.clockStep > 0 {
		problems = append(problems, refstore.Problem{
			What:   fmt.Sprintf("the clock is %s behind the last write; each lease now lasts for at most its own term", prose.Span(v.clockStep)),
			Remedy: "take the clock to be right, and store that",
			Fix:    s.storeAgain,
		})
	}
	for _, name := range v.DuplicateNames() {
		problems = append(problems, refstore.Problem{
			What:   fmt.Sprintf("two live sessions are both called %s, so they do not exclude each other", name),
			Remedy: "give each its own DIBS_AGENT, or none; interactive Codex sessions all get the first one's",
		})
	}
	return problems
}

// DiagnoseBlob offers to put back the last version of a damaged blob that can be read.
func DiagnoseBlob[T any](ctx context.Context, s *Store, name string, decode func([]byte) (T, error)) []refstore.Problem {
	blob, err := s.Refs.Read(ctx, name)
	if err == nil && blob.ID != "" {
		_, err = decode(blob.Data)
	}
	if err == nil {
		return nil
	}
	p := refstore.Problem{What: fmt.Sprintf("refs/dibs/%s cannot be read: %v", name, err)}
	if _, newer := errors.AsType[*lease.VersionError](err); newer {
		p.Remedy = "install a newer git-dibs"
		return []refstore.Problem{p}
	}
	p.Remedy = fmt.Sprintf("start afresh, without what it held, with 'git update-ref -d refs/dibs/%s'", name)
	older, _ := s.Refs.Previous(ctx, name)
	for _, old := range older {
		if _, err := decode(old.Data); err == nil {
			p.Remedy = "go back to the last version that can be read"
			p.Fix = func(ctx context.Context) error {
				w, err := s.Refs.Lock(ctx)
				if err != nil {
					return err
				}
				defer w.Unlock()
				_, err = w.Swap(ctx, name, blob.ID, old.Data)
				return err
			}
			break
		}
	}
	return []refstore.Problem{p}
}
