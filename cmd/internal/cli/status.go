package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func statusCommand() command {
	return command{
		name: "status", json: jsonOf[board.Overview](),
		summary: "Show who is doing what, and what needs you",
		about: `It leads with what needs attention: conflicts, failures, agents that are stuck, and
work that can land or be deleted. Then comes a row for each agent and piece of work, and
then the explicit leases. COMMITS are those ahead of trunk (↑), and behind it (↓).

On a terminal it shows what it knows at once. A worktree that is much slower than the
rest is then left unchecked.`,
		define: func(a *app, f *flagSet) action {
			var req board.OverviewRequest
			f.BoolVar(&req.All, "all", false, "also show unused worktrees, and agents that are gone and left nothing")
			return a.withBoard(func(ctx context.Context, b *board.Board) error {
				ctx, stop := interruptible(ctx) // so that its scratch files are removed
				defer stop()
				if a.watched() {
					req.Progress = func(o board.Overview) { a.draft(a.workTable(o.Work)...) }
				}
				o, err := b.Overview(ctx, req)
				a.draft()
				if err != nil {
					return err
				}
				return show(a, o, func() { a.printOverview(o) })
			})
		},
	}
}

func (a *app) printOverview(o board.Overview) {
	a.printf("You are %s.\n", prose.Line(o.You))
	if o.Paused {
		a.say(a.Stdout, "paused", "this worktree is out of coordination; 'git dibs pause --off' ends that")
	}
	if o.UnreadNotes > 0 {
		a.printf("You have %s: read with 'git dibs notes'.\n", prose.Count(o.UnreadNotes, "unread note"))
	}
	if attention := prose.Attention(o.Fleet); attention != nil {
		a.printf("\n")
		a.sayWrapped(attention)
	}
	a.printf("\n%s\n%s", strings.Join(a.workTable(o.Work), ""), strings.Join(a.leaseTable(o.Leases), ""))
}

func (a *app) workTable(all []lease.Work) []string {
	if len(all) == 0 {
		return []string{"No one is at work.\n"}
	}
	rows := [][]string{{"AGENT", "STATE", "TASK", "FILES", "COMMITS", "WORK"}}
	for _, w := range all {
		task := w.Task
		if task == "" && w.Branch != "" && w.Branch != w.Agent {
			task = "on " + w.Branch
		} else if w.Worktree == "" && w.State == "" {
			task = "(a branch)"
		}
		files, commits := prose.Figures(w)
		rows = append(rows, []string{w.Agent, cmp.Or(prose.State(w), "-"), task, files, commits, prose.Stage(w)})
	}
	return a.narrowTable(rows, 2)
}

// leaseTable leaves out the automatic claims, which come and go with every turn.
func (a *app) leaseTable(leases []lease.Lease) []string {
	rows := [][]string{{"HOLDER", "HOLDS", "STATE", "REASON"}}
	for _, l := range leases {
		if !l.Automatic {
			rows = append(rows, []string{l.Agent, everyPattern(l.Patterns, " "), a.timeLeft(l), l.Reason})
		}
	}
	switch {
	case len(rows) > 1:
		return a.narrowTable(rows, 3)
	case len(leases) > 0:
		return []string{"No leases but " + prose.Count(len(leases), "automatic claim") + ", which 'git dibs list' shows.\n"}
	}
	return []string{"No leases.\n"}
}
