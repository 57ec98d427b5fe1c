package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func pruneCommand() command {
	return command{
		name: "prune", args: "[<branch or worktree>...]", complete: offerBranches, json: jsonOf[board.Pruning](),
		summary: "Remove the worktrees and branches whose work has landed",
		about: `It lists the worktrees and local branches whose work is all on trunk, squashes
included, and removes them after asking. It never takes one with a live session,
a lock, or changed or untracked files, nor one that has had no work yet. A branch
whose upstream still exists goes only when named. It prints each one's commit,
and exits 2 if it keeps one that you named.`,
		define: func(a *app, f *flagSet) action {
			var req board.PruneRequest
			yes := f.BoolP("yes", "y", false, "do not ask")
			dryRun := f.BoolP("dry-run", "n", false, "only list what would be removed")
			f.BoolVar(&req.Ignored, "ignored", false, "also remove worktrees that have ignored files, such as .env")
			return func(ctx context.Context, names []string) error {
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				req.Names = names
				p, err := b.PlanPrune(ctx, req)
				if err != nil {
					return err
				}
				told := 0 // how many of those kept were listed with the question
				if !*dryRun {
					if !*yes && len(p.Removed) > 0 {
						if err := a.confirmPruning(p); err != nil {
							return err
						}
						told = len(p.Kept)
					}
					ctx, stop := interruptible(ctx)
					defer stop()
					p, err = b.Prune(ctx, req, p)
				}
				err = errors.Join(err, show(a, p, func() { a.printPruning(a.Stdout, p, told) }))
				return denyUnless(len(names) == 0 || len(p.Kept) == 0, err)
			}
		},
	}
}

func (a *app) confirmPruning(plan board.Pruning) error {
	list := a.Stdout
	if a.json {
		list = a.Stderr
	}
	a.printPruning(list, plan, 0)
	var worktrees, branches int
	for _, l := range plan.Removed {
		if l.Worktree != "" {
			worktrees++
		}
		if l.Branch != "" {
			branches++
		}
	}
	var what []string
	if worktrees > 0 {
		what = append(what, prose.Count(worktrees, "worktree"))
	}
	if branches == 1 {
		what = append(what, "1 branch")
	} else if branches > 1 {
		what = append(what, fmt.Sprintf("%d branches", branches))
	}
	return a.confirm(false, "remove "+strings.Join(what, " and "))
}

// printPruning leaves out the first few of those kept, which have been told of.
func (a *app) printPruning(w io.Writer, p board.Pruning, told int) {
	label := "removed"
	if p.DryRun {
		label = "would remove"
	}
	for _, l := range p.Removed {
		a.say(w, label, prose.Line(fmt.Sprintf("%s, at %.12s", leftoverName(l), l.Commit)))
	}
	for _, l := range p.Kept[told:] {
		a.say(w, "kept", prose.Line(leftoverName(l)+": "+l.Reason))
	}
	if len(p.Removed)+len(p.Kept) == 0 {
		fmt.Fprintln(w, "nothing to prune")
	}
}

func leftoverName(l lease.Leftover) string {
	switch {
	case l.Worktree == "":
		return "branch " + l.Branch
	case l.Branch == "":
		return "worktree " + l.Worktree
	}
	return "branch " + l.Branch + " and worktree " + l.Worktree
}
