package cli

import (
	"context"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func renewCommand() command {
	return command{
		name: "renew", json: jsonOf[board.Renewal](),
		summary: "Extend your leases",
		about: `It never shortens a lease, and does not bring back one that has expired. Exits 2
if one was lost to another agent.`,
		define: func(a *app, f *flagSet) action {
			var req board.RenewRequest
			f.durationVar(&req.TTL, "ttl", "hold them for `D` from now (default dibs.ttl, or the lease's own term if that is longer)")
			return a.withBoard(func(ctx context.Context, b *board.Board) error {
				r, err := b.Renew(ctx, req)
				if err != nil {
					return err
				}
				return denyUnless(len(r.Lost) == 0, show(a, r, func() {
					sayEach(a, "renewed", r.Renewed, func(l lease.Lease) string {
						return prose.List(l.Patterns) + ", " + a.timeLeft(l)
					})
					sayEach(a, "lost", r.Losses, prose.Person.Loss)
					if len(r.Renewed)+len(r.Lost) == 0 {
						a.printf("nothing to renew\n")
					}
				}))
			})
		},
	}
}
