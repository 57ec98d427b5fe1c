package cli

import (
	"context"
	"fmt"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func importCommand() command {
	return command{
		name: "import", args: "<file>", complete: offerFiles, json: jsonOf[board.Import](),
		summary: "Take in the live claims of a worklease registry",
		about: `Each claim becomes a lease of the agent who made it. One that overlaps a live lease
is denied, and the exit code is then 2. No claim is imported twice. If the registry
has released it since, a later import ends its lease.`,
		define: func(a *app, f *flagSet) action {
			dryRun := f.Bool("dry-run", false, "only say what would change")
			return func(ctx context.Context, args []string) error {
				if len(args) != 1 {
					return usagef("name one registry file")
				}
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				r, err := b.Import(ctx, board.ImportRequest{File: a.userFile(args[0]), DryRun: *dryRun})
				if err != nil {
					return err
				}
				a.printRemarks(r.Remarks)
				return denyUnless(len(r.Denied) == 0, show(a, r, func() { a.printImport(r, *dryRun) }))
			}
		},
	}
}

func (a *app) printImport(r board.Import, dryRun bool) {
	sayEach(a, "released", r.Released, func(l lease.Lease) string {
		return fmt.Sprintf("%s of %s (lease %.8s)", prose.List(l.Patterns), prose.Line(l.Agent), l.ID)
	})
	sayEach(a, "granted", r.Imported, func(l lease.Lease) string {
		return fmt.Sprintf("%s to %s for %s (lease %.8s)", prose.List(l.Patterns), prose.Line(l.Agent), prose.Span(l.ExpiresAt.Sub(a.Now())), l.ID)
	})
	sayEach(a, "denied", r.Denied, func(d board.Denial) string {
		return fmt.Sprintf("claim %.8s of %s: %s", d.Claim.ID, prose.Line(d.Claim.Agent), prose.Person.Conflict(d.Conflicts[0], a.Now()))
	})
	a.printf("%d imported, %d released, %d denied, %d known already, %d ended.\n", len(r.Imported), len(r.Released), len(r.Denied), r.Known, r.Ended)
	if dryRun {
		a.printf("This was a dry run, so nothing has changed.\n")
	}
}
