package cli

import (
	"context"
	"fmt"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func conflictsCommand() command {
	return command{
		name: "conflicts", args: "[<branch or worktree>...]", complete: offerBranches, json: jsonOf[board.Comparison](),
		summary: "Forecast merge conflicts",
		about: `It merges this worktree in memory with trunk and with each other worktree, or with just
those that you name. Uncommitted and untracked work counts. To compare the others with
each other too, as when you watch from the main worktree, add --all.

It exits 2 if anything would conflict. It also lists, as risks, new files that start
with the same number; they do not change the exit code. It fetches nothing, and changes
no file, index or ref.`,
		define: func(a *app, f *flagSet) action {
			var req board.CompareRequest
			f.BoolVar(&req.All, "all", false, "merge every pair of worktrees")
			f.BoolVar(&req.Branches, "branches", false, "add the live local and remote branches that no worktree has")
			f.BoolVar(&req.Diff, "diff", false, "show both sides of each conflict")
			return func(ctx context.Context, args []string) error {
				if req.With = args; req.Branches && len(args) > 0 {
					return usagef("name the branches, or give --branches for all of them")
				}
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				ctx, stop := interruptible(ctx) // so that its scratch files are removed
				defer stop()
				c, err := b.Compare(ctx, req)
				if err != nil {
					return err
				}
				return denyUnless(len(c.Conflicts) == 0, show(a, c, func() {
					if a.printComparison(c); len(c.Conflicts) == 0 && mayHaveMeantAll(b, req) {
						a.say(a.Stdout, "hint", "the others were compared only with this worktree; --all compares them with each other")
					}
				}))
			}
		},
	}
}

// mayHaveMeantAll reports whether someone has named several pieces of work, or watches them from the main worktree.
func mayHaveMeantAll(b *board.Board, req board.CompareRequest) bool {
	worktrees, _ := b.Repo().Worktrees()
	return !req.All && (len(req.With) > 1 || len(req.With) == 0 && b.Repo().ID == "" && len(worktrees) > 2)
}

func (a *app) printComparison(found board.Comparison) {
	for _, c := range found.Conflicts {
		a.say(a.Stdout, "conflict", describeConflict(c))
		a.printf("%s", prose.Block(c.Diff))
	}
	switch {
	case found.Skipped != nil:
		if len(found.Conflicts) == 0 {
			a.printf("No conflicts in what was checked.\n")
		}
		a.say(a.Stdout, "unchecked", prose.List(found.Skipped))
	case len(found.Conflicts) == 0:
		a.printf("No conflicts.\n")
	}
	for _, r := range found.Risks {
		a.say(a.Stdout, "risk", prose.Line(fmt.Sprintf("%s of %s and %s of %s have the same number", r.Paths[0], r.Between[0], r.Paths[1], r.Between[1])))
	}
}

func describeConflict(c lease.MergeConflict) string {
	text := fmt.Sprintf("%s between %s and %s (%s)", c.Path, c.Between[0], c.Between[1], c.Kind)
	if c.Lines != "" {
		text += ", lines " + c.Lines
	}
	return prose.Line(text)
}
