package cli

import (
	"context"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/prose"
)

type rivalsReport struct {
	Groups   [][]string    `json:"groups"`
	Released []lease.Lease `json:"released"`
}

func rivalsCommand() command {
	return command{
		name: "rivals", args: "[<worktree>...]", complete: offerBranches, json: jsonOf[rivalsReport](),
		summary: "Let several worktrees try one task",
		about: `It makes a group of worktrees of which you will keep one result. Its members neither
block nor hear of each other, except over resources. To everyone else they are as
before, and others hear of the group once. 'verify' never combines two members, and
'land' refuses one when another has landed. A worktree can be given by its name, its
path or its branch. With no argument it lists the groups.

--off ends the group of the named worktree, or else this worktree's, or else the only
one. Where its members' leases overlap, the later one is released.`,
		define: func(a *app, f *flagSet) action {
			off := f.Bool("off", false, "end a group")
			return func(ctx context.Context, args []string) error {
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				r := rivalsReport{Released: []lease.Lease{}}
				if *off {
					r.Released, err = b.EndRivals(ctx, args...)
				} else if len(args) > 0 {
					err = b.MakeRivals(ctx, args...)
				}
				if err == nil {
					r.Groups, err = b.Rivals()
				}
				if err != nil {
					return err
				}
				return show(a, r, func() { a.printRivals(r) })
			}
		},
	}
}

func (a *app) printRivals(r rivalsReport) {
	for _, l := range r.Released {
		a.say(a.Stdout, "released", prose.Patterns(l.Patterns)+" of "+prose.Line(l.Agent)+", which a rival had claimed first")
	}
	for _, members := range r.Groups {
		a.say(a.Stdout, "rivals", prose.Line(strings.Join(members, ", ")))
	}
	if len(r.Groups) == 0 {
		a.printf("No rivals.\n")
	}
}
