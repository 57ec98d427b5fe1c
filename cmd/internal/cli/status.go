package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

type statusReport struct {
	board.Status
	Worktrees []board.Worktree `json:"worktrees"`
}

func statusCommand() command {
	return command{
		name: "status", json: jsonOf[statusReport](),
		summary: "Show agents, leases, waiters and unread notes",
		about: `It also lists the worktrees, and marks those that raise no warnings of unmerged
work: ones that are only behind trunk, have landed, are dormant or are paused.`,
		define: func(a *app, _ *flagSet) action {
			return a.withBoard(func(ctx context.Context, b *board.Board) error {
				status, err := b.Status(ctx)
				if err != nil {
					return err
				}
				r := statusReport{status, []board.Worktree{}}
				if worktrees, err := b.Worktrees(ctx); err != nil {
					a.warn(err)
				} else {
					r.Worktrees = worktrees
				}
				return show(a, r, func() { a.printStatus(r) })
			})
		},
	}
}

func (a *app) printStatus(r statusReport) {
	a.printf("You are %s.\n", prose.Line(r.You))
	if r.Paused {
		a.say(a.Stdout, "paused", "this worktree is out of coordination; 'git dibs pause --off' ends that")
	}
	if r.UnreadNotes > 0 {
		a.printf("You have %s: read with 'git dibs notes'.\n", prose.Count(r.UnreadNotes, "unread note"))
	}
	a.printf("\n")
	a.printLeases(slices.Concat(r.Leases, r.Waiting))

	agents := [][]string{{"AGENT", "SEEN", "CLIENT", "BRANCH", "LAST REASON"}}
	for _, agent := range r.Agents {
		ago := a.Now().Sub(agent.LastSeen)
		if ago < 24*time.Hour || slices.ContainsFunc(r.Leases, func(l lease.Lease) bool { return l.Agent == agent.Name }) {
			agents = append(agents, []string{agent.Name, prose.Span(ago) + " ago", agent.Client, agent.Branch, fmt.Sprintf("%.60s", agent.LastReason)})
		}
	}
	worktrees := [][]string{{"WORKTREE", "BRANCH", "STATE"}}
	for _, w := range r.Worktrees {
		worktrees = append(worktrees, []string{w.Path, w.Branch, w.State})
	}
	if len(agents) > 1 {
		a.printf("\n")
		a.table(agents)
	}
	if len(r.Worktrees) > 1 {
		a.printf("\n")
		a.table(worktrees)
	}
}
