package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func releaseCommand() command {
	return command{
		name: "release", args: "[<pattern or id prefix>...]", complete: offerReleasable, json: jsonOf[board.Release](),
		summary: "Give up leases, or hand them over",
		about: `With no argument it releases all of yours. Releasing one pattern keeps the
lease's others, and a folder releases the patterns inside it. Part of a pattern
cannot be released. Releasing what has already ended is not an error.`,
		define: func(a *app, f *flagSet) action {
			var req board.ReleaseRequest
			all := f.Bool("all", false, "release all of yours")
			f.resourceVar(&req.Resources, "release the resource `NAME`, or your members of that pool; may be repeated")
			f.BoolVar(&req.Force, "force", false, "release another agent's leases, and tell that agent")
			f.nonEmptyVar(&req.To, "to", "pass them to `AGENT`, with no moment when they are free", offerAgents)
			f.BoolVar(&req.WhenMerged, "when-merged", false, "keep them until your changes are on trunk, for at most 24h")
			return func(ctx context.Context, args []string) error {
				switch {
				case *all && len(args)+len(req.Resources) > 0:
					return usagef("--all takes no pattern or resource")
				case *all && req.Force:
					return usagef("--all releases only yours; 'git dibs reset' releases everyone's")
				}
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				req.Targets = args
				r, err := b.Release(ctx, req)
				if _, held := errors.AsType[*lease.HeldError](err); held {
					return cmp.Or(show(a, board.Release{Released: []lease.Lease{}}, func() {}), err)
				}
				if err != nil {
					return err
				}
				return show(a, r, func() { a.printRelease(r, req.To != "") })
			}
		},
	}
}

func (a *app) printRelease(r board.Release, handed bool) {
	if handed {
		sayEach(a, "handed over", r.Kept, func(l lease.Lease) string { return prose.Patterns(l.Patterns) + " to " + prose.Line(l.Agent) })
	} else {
		a.printReleased(r.Released)
		sayEach(a, "kept", r.Kept, func(l lease.Lease) string {
			return prose.Patterns(l.Patterns) + " until your changes are on trunk, for at most 24h"
		})
	}
	for _, target := range r.Ended {
		a.printf("you do not hold %s: its lease has already ended, if it had one\n", prose.Line(target))
	}
	if len(r.Released)+len(r.Kept)+len(r.Ended) == 0 {
		a.printf("nothing to release\n")
	}
	sayEach(a, "left", r.Left, func(l lease.Lease) string {
		if l.ByRun {
			return prose.Patterns(l.Patterns) + ", which a running command holds until it ends"
		}
		return "the lease that the agent's session here has on " + prose.Patterns(l.Patterns) + "; name it to release it"
	})
}

func (a *app) printReleased(leases []lease.Lease) {
	sayEach(a, "released", leases, func(l lease.Lease) string {
		return fmt.Sprintf("%s, held by %s", prose.Patterns(l.Patterns), prose.Line(l.Agent))
	})
}
