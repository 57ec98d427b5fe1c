package board

import (
	"context"
	"errors"
	"fmt"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/prose"
	"github.com/git-dibs/git-dibs/refstore"
)

// Diagnose looks for what is wrong with the stored state, the sessions and the
// remote. It changes nothing. One problem can hide another, so look again
// after applying fixes.
func (b *Board) Diagnose(ctx context.Context) []refstore.Problem {
	if problems := b.store.Diagnose(ctx); len(problems) > 0 {
		return problems
	}
	problems := append(diagnoseBlob(ctx, b, leasesRef, ledger.Decode), diagnoseBlob(ctx, b, notesRef, ledger.DecodeNotebook)...)
	v, err := b.read(ctx)
	if err != nil {
		return problems
	}
	for _, name := range v.Segments() {
		if _, err := ledger.DecodeSegment(name, b.segmentReader(ctx)); err != nil {
			problems = append(problems, refstore.Problem{
				What:   fmt.Sprintf("part of the journal cannot be read: %v", err),
				Remedy: "go on without those events",
				Fix: func(ctx context.Context) error {
					return b.change(ctx, func(v *view) error { v.DropSegment(name); return nil })
				},
			})
		}
	}
	for _, name := range v.SharedNames() {
		problems = append(problems, refstore.Problem{
			What:   fmt.Sprintf("two live sessions are both called %s, so they do not exclude each other", name),
			Remedy: "give each its own DIBS_AGENT, or none; interactive Codex sessions all get the first one's",
		})
	}
	if b.shared() {
		problems = append(problems, b.diagnoseRemote(ctx, v)...)
	}
	return problems
}

// diagnoseBlob offers to put back the last version of a damaged blob that can be read.
func diagnoseBlob[T any](ctx context.Context, b *Board, name string, decode func([]byte) (T, error)) []refstore.Problem {
	blob, err := b.store.Read(ctx, name)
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
	older, _ := b.store.Previous(ctx, name)
	for _, old := range older {
		if _, err := decode(old.Data); err == nil {
			p.Remedy = "go back to the last version that can be read"
			p.Fix = func(ctx context.Context) error {
				w, err := b.store.Lock(ctx)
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

func (b *Board) diagnoseRemote(ctx context.Context, v *view) []refstore.Problem {
	theirs, err := b.peek(ctx)
	if errors.Is(err, errUnreachable) {
		return []refstore.Problem{{What: err.Error(), Remedy: "make 'git fetch' work for it, or stop sharing with 'git dibs share --off'"}}
	}
	if errors.Is(err, refstore.ErrReadOnly) {
		return nil // a sandbox cannot fetch, and that is not the remote's fault
	}
	if err != nil {
		return []refstore.Problem{{What: err.Error(), Remedy: "upgrade git-dibs if the format is newer; else delete that ref on the remote, and each clone will send its leases again"}}
	}
	clone, ahead := theirs.Skew(v.Clone, b.now())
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
