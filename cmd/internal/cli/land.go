package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func landCommand() command {
	return command{
		name: "land", args: "[<branch>...]", complete: offerBranches, json: jsonOf[board.Landing](),
		summary: "Move trunk to include a branch, if the result passes",
		about: `It merges this worktree's branch, or those that you name, onto trunk. It runs the
command in dibs.verify on the result in a scratch checkout, and moves trunk only if
that passes. If several agents land at once, they queue, and their branches are
verified together. Uncommitted work is not landed. It exits 2 if any branch is refused.`,
		define: func(a *app, f *flagSet) action {
			req := board.LandRequest{Progress: a.progress}
			f.BoolVar(&req.Push, "push", false, "land on the remote's trunk")
			f.BoolVar(&req.NoVerify, "no-verify", false, "do not run the command")
			f.BoolVar(&req.Again, "again", false, "run the command even on a tree whose result is known")
			return func(ctx context.Context, args []string) error {
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				ctx, stop := interruptible(ctx)
				defer stop()
				req.Branches = args
				l, err := b.Land(ctx, req)
				if err == nil || len(l.Landed)+len(l.Refused) > 0 {
					err = errors.Join(err, show(a, l, func() { a.printLanding(l) }))
				}
				return denyUnless(len(l.Refused) == 0, err)
			}
		},
	}
}

func (a *app) printLanding(l board.Landing) {
	for _, branch := range l.Landed {
		if slices.Contains(l.Already, branch) {
			a.say(a.Stdout, "unchanged", prose.Line(fmt.Sprintf("%s has no commit that %s lacks", branch, l.Onto)))
			continue
		}
		a.say(a.Stdout, "landed", prose.Line(fmt.Sprintf("%s on %s, now at %.7s", branch, l.Onto, l.Trunk)))
	}
	for _, r := range l.Refused {
		a.sayLines(a.Stdout, prose.Person.Refusal(r))
	}
	for _, branch := range slices.Sorted(maps.Keys(l.Uncommitted)) {
		a.say(a.Stdout, "warning", prose.LeftOut(branch, l.Uncommitted[branch]))
	}
}
