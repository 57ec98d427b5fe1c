package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func shareCommand() command {
	return command{
		name: "share", args: "[<remote>]", complete: firstOnly(offerRemotes), json: jsonOf[board.Sharing](),
		summary: "Make claims exclude each other across machines",
		about: `Run it in each clone. The leases, notes and journal then live in one ref on the
remote, and a claim is confirmed only once it has been pushed there. With no
argument it shows the setting.`,
		define: func(a *app, f *flagSet) action {
			off := f.Bool("off", false, "go back to leases that only this clone sees")
			ref := f.String("ref", "", "use `REF`, which may be a branch, in place of refs/dibs/shared")
			return func(ctx context.Context, args []string) error {
				if len(args) > 1 || *off && (len(args) > 0 || *ref != "") {
					return usagef("give one remote, or --off")
				}
				a.repairs = *off
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				starting := len(args) > 0 || *ref != ""
				if *off {
					err = b.Unshare(ctx)
				} else if starting {
					err = b.Share(ctx, cmp.Or(strings.Join(args, ""), b.Settings().Remote, "origin"), *ref)
				}
				if err != nil {
					return err
				}
				return a.showSharing(ctx, b, starting)
			}
		},
	}
}

func (a *app) showSharing(ctx context.Context, b *board.Board, explain bool) error {
	s, err := b.Sharing(ctx)
	if err != nil {
		return err
	}
	return show(a, s, func() { a.printSharing(s, explain) })
}

func (a *app) printSharing(s board.Sharing, explain bool) {
	if s.Remote == "" {
		a.printf("not shared: only this clone's worktrees see its leases\n")
		return
	}
	a.printf("shared through %s on %s, as clone %s\n", prose.Line(s.Ref), prose.Line(s.Remote), prose.Line(s.Clone))
	if s.Unpushed > 0 {
		a.printf("%s not yet pushed; 'git dibs sync' pushes now\n", prose.Count(s.Unpushed, "event"))
	}
	if !explain {
		return
	}
	a.printf("Visible to all who can read it: agents' names, patterns, reasons, notes, branch and\n")
	a.printf("folder names, which files and lines have changed, and your name and email as in a commit.\n")
	a.printf("No file's content or full path.\n")
	if strings.HasPrefix(s.Ref, "refs/heads/") {
		a.say(a.Stdout, "warning", "a branch grows by a commit at each change, and shows in everyone's 'git log --all' once they fetch")
	}
}
