package board

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/state"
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

func (b *Board) entries(ctx context.Context, v *state.View) ([]worklease.Entry, error) {
	events, err := b.state.Events(ctx, v, 0)
	if err != nil {
		return nil, err
	}
	return worklease.Export(events, v.LiveLeases(v.Now), v.Now), nil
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
// It never grants a claim twice, even if the lease has been released since. So an
// import that fails part of the way can simply be repeated.
func (b *Board) Import(ctx context.Context, req ImportRequest) (Import, error) {
	claims, remarks, err := worklease.ReadRegistryFile(req.File)
	if err != nil {
		return Import{}, err
	}
	b.share.Remote().Refresh(ctx, 0)
	s := b.work.WithHolds(b.state, nil)
	v, err := s.Read(ctx)
	if err != nil {
		return Import{}, err
	}
	ours, err := b.entries(ctx, v)
	if err != nil {
		return Import{}, err
	}
	news := worklease.Compare(claims, ours, v.Now)
	// A trial on the copy that was read refuses what does not fit, before any of it is stored.
	o, err := news.Apply(v.Ledger, v.Now)
	if err != nil {
		return Import{}, err
	}
	if !req.DryRun {
		if o, err = news.Store(ctx, s, v.LastStored()); len(o.Imported)+len(o.Ended) > 0 {
			b.share.Remote().Push(ctx)
		}
	}
	r := Import{
		Imported: orEmpty(o.Imported), Released: orEmpty(o.Ended), Denied: []Denial{},
		Known: o.Known, Ended: o.Over, Remarks: orEmpty(slices.Concat(remarks, o.Remarks)),
	}
	for _, d := range o.Denied {
		r.Denied = append(r.Denied, Denial(d))
	}
	return r, err
}
