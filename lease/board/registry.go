package board

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/worklease"
)

// Export writes the leases, as far back as the journal goes, as a worklease
// registry. It can be appended to an earlier export. The remarks name the
// patterns that had to be widened.
//
// Automatic claims are left out unless they bind everywhere, as all do there.
func (b *Board) Export(ctx context.Context, w io.Writer) (remarks []string, _ error) {
	v, err := b.current(ctx)
	if err != nil {
		return nil, err
	}
	entries, err := b.entries(ctx, v)
	if err != nil {
		return nil, err
	}
	out, widened := bufio.NewWriter(w), map[string][]string{}
	for _, e := range entries {
		if e.Lease.Automatic && b.settings.AutoClaim != Everywhere {
			continue
		}
		if err := worklease.WriteEntry(out, e); err != nil {
			return nil, err
		}
		maps.Copy(widened, e.Widened)
	}
	for _, p := range slices.Sorted(maps.Keys(widened)) {
		remarks = append(remarks, fmt.Sprintf("widened %s to %s, as worklease has only * and **", p, strings.Join(widened[p], ", ")))
	}
	return remarks, out.Flush()
}

func (b *Board) entries(ctx context.Context, v *view) ([]worklease.Entry, error) {
	events, err := b.events(ctx, v, 0)
	if err != nil {
		return nil, err
	}
	return worklease.Export(events, v.Leases(v.now), v.now), nil
}

// An ImportRequest brings claims in from a worklease registry.
type ImportRequest struct {
	File   string // as [os.Open] takes it
	DryRun bool   // only report what would change
}

// An Import answers an import.
type Import struct {
	Imported []lease.Lease `json:"imported"`
	// Released were imported earlier, and have since been released in the registry.
	Released []lease.Lease `json:"released"`
	Denied   []Denial      `json:"denied"`
	Known    int           `json:"known"` // claims that came from here, or were imported before
	Ended    int           `json:"ended"` // others, that were released or have expired
	// Remarks say what was left out or cut short.
	Remarks []string `json:"remarks"`
}

// A Denial is a claim that was not imported, since it overlaps live leases.
type Denial struct {
	Claim     lease.Lease      `json:"claim"`
	Conflicts []lease.Conflict `json:"conflicts"`
}

// Import grants a registry's live claims to their agents, each whole or not at
// all, and ends those that it granted earlier and the registry has released.
// It never grants a claim twice, even if the lease has been released since.
func (b *Board) Import(ctx context.Context, req ImportRequest) (Import, error) {
	claims, remarks, err := readRegistry(req.File)
	if err != nil {
		return Import{}, err
	}
	decide := func(v *view) (Import, error) {
		r := Import{Imported: []lease.Lease{}, Released: []lease.Lease{}, Denied: []Denial{}, Remarks: append([]string{}, remarks...)}
		err := b.merge(ctx, v, claims, &r)
		return r, err
	}
	b.refresh(ctx, 0)
	if req.DryRun {
		v, err := b.read(ctx)
		if err != nil {
			return Import{}, err
		}
		return decide(v)
	}
	r, err := update(ctx, b, decide)
	if len(r.Imported)+len(r.Released) > 0 {
		b.push(ctx)
	}
	return r, err
}

// merge applies a registry to v. Releases come first, to make way for claims.
func (b *Board) merge(ctx context.Context, v *view, claims []worklease.Claim, r *Import) error {
	b.settleHolds(ctx, v, nil)
	ours, err := b.entries(ctx, v)
	if err != nil {
		return err
	}
	news := worklease.Compare(claims, ours, v.now)
	r.Known, r.Ended = news.Known, news.Over
	for _, id := range news.Released {
		if l, live := v.Lease(id, v.now); live {
			v.Retract(l, v.now)
			l.Status = lease.Released
			r.Released = append(r.Released, l)
		}
	}
	for _, c := range news.Claims {
		if err := r.admit(v, c); err != nil {
			return err
		}
	}
	return nil
}

// admit grants one claim, or notes why not. It fails only if the board is full.
func (r *Import) admit(v *view, c worklease.Claim) error {
	remark := func(what string) { r.Remarks = append(r.Remarks, fmt.Sprintf("claim %.8s %s", c.ID, what)) }
	l, err := c.Lease(v.now)
	if err = cmp.Or(err, ledger.CheckName(l.Agent), ledger.CheckClaim(len(l.Patterns), "")); err != nil {
		remark("was skipped: " + err.Error())
		return nil
	}
	if c.Created.Sub(v.now) > ledger.MaxSkew {
		remark("was skipped: it has not begun yet")
		return nil
	}
	conflicts, err := v.Import(l, v.now)
	switch {
	case err != nil:
		return err
	case len(conflicts) > 0:
		r.Denied = append(r.Denied, Denial{l, conflicts})
		return nil
	case c.Expires.Sub(l.ExpiresAt) > ledger.MaxSkew:
		remark("was cut to the limit of 24 hours")
	}
	r.Imported = append(r.Imported, l)
	return nil
}
