package worklease

import (
	"fmt"
	"time"

	"github.com/git-dibs/git-dibs/lease"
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
	return l, err
}
