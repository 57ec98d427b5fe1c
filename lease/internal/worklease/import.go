package worklease

import (
	"cmp"
	"fmt"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
)

// News is what a registry says that a board has not heard.
type News struct {
	Claims   []Claim  // unknown, and not over
	Released []string // the ids of imported leases that the registry has ended
	Known    int      // how many claims the board has or once had
	Over     int      // how many others have been released or have expired
}

// Compare sets a registry's claims against a board's own export.
func Compare(claims []Claim, ours []Entry, now time.Time) (news News) {
	known := map[string]Entry{}
	for _, e := range ours {
		known[e.ID], known[e.Source] = e, e
	}
	for _, c := range claims {
		e, ok := known[c.ID]
		switch {
		case ok:
			news.Known++
			// A release that we wrote ourselves may only mark a renewal.
			if Imported(e.Lease) && !c.ReleasedAt.IsZero() && !c.ReleasedAt.Equal(e.ReleasedAt) {
				news.Released = append(news.Released, e.Lease.ID)
			}
		case !c.ReleasedAt.IsZero() || !now.Before(c.Expires):
			news.Over++
		default:
			news.Claims = append(news.Claims, c)
		}
	}
	return news
}

// Lease returns the claim as a lease that lasts no longer than one may.
func (c Claim) Lease(now time.Time) (lease.Lease, error) {
	patterns, err := c.Patterns()
	l := lease.Lease{
		ID: c.ID, Agent: c.Agent, Reason: fmt.Sprintf("%.1024s", c.Intent), Status: lease.Active,
		CreatedAt: c.Created, ExpiresAt: c.Expires,
	}
	seen := map[string]bool{}
	for _, p := range patterns {
		if !seen[p.Key()] {
			seen[p.Key()], l.Patterns = true, append(l.Patterns, p.String())
		}
	}
	if limit := now.Add(lease.MaxTTL); l.ExpiresAt.After(limit) {
		l.ExpiresAt = limit
	}
	return l, cmp.Or(err, ledger.CheckGlobs(patterns...))
}

// An Outcome is what importing a registry has done.
type Outcome struct {
	News
	Imported, Ended []lease.Lease
	Denied          []Denial
	Remarks         []string
}

// A Denial is a claim that was not imported, since it overlaps live leases.
type Denial struct {
	Claim     lease.Lease
	Conflicts []lease.Conflict
}

// Apply brings news into a ledger, releases first. It fails only if the ledger is full.
func (news News) Apply(l *ledger.Ledger, now time.Time) (Outcome, error) {
	o := Outcome{News: news, Ended: l.EndImported(news.Released, now)}
	into := l.Importer()
	for _, c := range news.Claims {
		if err := o.admit(into, c, now); err != nil {
			return o, err
		}
	}
	return o, nil
}

// admit grants one claim, or notes why not.
func (o *Outcome) admit(into *ledger.Importer, c Claim, now time.Time) error {
	remark := func(what string) { o.Remarks = append(o.Remarks, fmt.Sprintf("claim %.8s %s", c.ID, what)) }
	l, err := c.Lease(now)
	if err = cmp.Or(err, ledger.CheckName(l.Agent), ledger.CheckClaim(len(l.Patterns), "")); err != nil {
		remark("was skipped: " + err.Error())
		return nil
	}
	if c.Created.Sub(now) > ledger.MaxSkew {
		remark("was skipped: it has not begun yet")
		return nil
	}
	conflicts, err := into.Import(l, now)
	switch {
	case err != nil:
		return err
	case len(conflicts) > 0:
		o.Denied = append(o.Denied, Denial{l, conflicts})
		return nil
	case c.Expires.Sub(l.ExpiresAt) > ledger.MaxSkew:
		remark("was cut to the limit of 24 hours")
	}
	o.Imported = append(o.Imported, l)
	return nil
}
