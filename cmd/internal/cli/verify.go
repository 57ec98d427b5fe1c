package cli

import (
	"context"
	"fmt"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func verifyCommand() command {
	return command{
		name: "verify", args: "[<branch or worktree>...]", complete: offerBranches, json: jsonOf[board.Verification](),
		summary: "Run the project's own check on work merged with trunk",
		about: `It merges this worktree's work, uncommitted files included, with trunk and with those
that are named, and runs the command in dibs.verify on that in a scratch checkout.
If that fails, it finds the work to blame, and exits 2. It changes no branch.
A fetched branch is someone else's code, and is run only if it is named.`,
		define: func(a *app, f *flagSet) action {
			req := board.VerifyRequest{Progress: a.progress}
			f.BoolVar(&req.All, "all", false, "add all live work on this machine")
			f.BoolVar(&req.Again, "again", false, "run the command even on a tree whose result is known")
			watch := f.Bool("watch", false, "run again whenever work has changed and its agent's turn has ended")
			return func(ctx context.Context, args []string) error {
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				ctx, stop := interruptible(ctx)
				defer stop()
				if req.With = args; *watch {
					if err = b.VerifyOnChange(ctx, req, a.printVerification); ctx.Err() != nil {
						return nil
					}
					return err
				}
				v, err := b.Verify(ctx, req)
				if err != nil {
					return err
				}
				return denyUnless(v.Passed, a.printVerification(v))
			}
		},
	}
}

func (a *app) printVerification(v board.Verification) error {
	return show(a, v, func() {
		for _, f := range v.Failures {
			a.sayLines(a.Stdout, prose.Person.Failure(f))
		}
		if v.Passed {
			a.printf("Passed.\n")
		}
	})
}

// progress shows a person what is taking time.
func (a *app) progress(doing string) {
	if isTerminal(a.Stderr) {
		fmt.Fprintf(a.Stderr, "%s...\n", prose.Line(doing))
	}
}
