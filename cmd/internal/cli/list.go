package cli

import (
	"context"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func listCommand() command {
	return command{
		name: "list", json: jsonOf[[]lease.Lease](),
		summary: "List leases, soonest expiry first",
		define: func(a *app, f *flagSet) action {
			var req board.ListRequest
			f.BoolVar(&req.Ended, "all", false, "also list the leases that ended in the last 30 days")
			f.stringVar(&req.Holder, "holder", "list only the leases of `AGENT`", offerAgents)
			return a.withBoard(func(ctx context.Context, b *board.Board) error {
				leases, err := b.List(ctx, req)
				if err != nil {
					return err
				}
				return show(a, leases, func() { a.printLeases(leases) })
			})
		},
	}
}

func (a *app) printLeases(leases []lease.Lease) {
	if len(leases) == 0 {
		a.printf("No leases.\n")
		return
	}
	rows := [][]string{{"LEASE", "AGENT", "STATE", "PATTERNS", "REASON"}}
	for _, l := range leases {
		rows = append(rows, []string{l.ID[:min(8, len(l.ID))], l.Agent, a.timeLeft(l), everyPattern(l.Patterns, " "), l.Reason})
	}
	a.table(rows)
}

func (a *app) timeLeft(l lease.Lease) string {
	if l.Status != lease.Active {
		return string(l.Status)
	}
	s := prose.Span(l.ExpiresAt.Sub(a.Now())) + " left"
	if l.WhenMerged {
		s, l.WhenMerged = "until merged", false // cleared, or prose.Remarks would say it again
	}
	return strings.Join(append([]string{s}, prose.Remarks(l)...), ", ")
}
