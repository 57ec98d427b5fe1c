package cli

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func recoverCommand() command {
	return command{
		name: "recover", args: "[<path>...]", repairs: true, complete: offerPaths, json: jsonOf[[]lease.Copy](),
		summary: "List the saved copies of uncommitted work, or put files back",
		about: `Hooks save what an agent writes, and a checkout's uncommitted work at the end of each
turn and before a command that may discard it. With no path, this lists those copies.

Given a file, it puts back the newest version saved from this worktree that differs from the
file now. Given a folder, it puts back the files in it that were lost, and names those that
it leaves. It saves the present versions first, so the same command undoes it. --json then
lists the copies that were used, each with the one file that was taken from it.`,
		define: func(a *app, f *flagSet) action {
			var req board.RecoverRequest
			f.nonEmptyVar(&req.From, "from", "take the copy with this `ID`, from any worktree; with no path, all its files", nil)
			f.BoolVar(&req.Merge, "merge", false, "merge the saved changes in, and keep what has changed since")
			f.BoolVar(&req.DryRun, "diff", false, "only show what would change")
			forget := f.Bool("forget", false, "delete every copy of the paths, as of a secret")
			all := f.Bool("all", false, "list every copy, and not just the newest 20")
			return func(ctx context.Context, args []string) error {
				switch {
				case *forget && (len(args) == 0 || req.From != "" || req.DryRun || req.Merge):
					return usagef("--forget needs a path, and takes none of --from, --merge and --diff")
				case req.Merge && len(args) == 0 && req.From == "":
					return usagef("--merge needs a path, or --from")
				case req.DryRun && len(args) == 0 && req.From == "":
					return usagef("--diff needs a path, or --from")
				}
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				switch req.Paths = args; {
				case *forget:
					return a.forget(b, args)
				case len(args) > 0 || req.From != "":
					return a.recover(ctx, b, req)
				}
				copies := b.Copies()
				return show(a, copies, func() { a.printCopies(copies, *all, b.Settings().Save) })
			}
		},
	}
}

func (a *app) printCopies(copies []lease.Copy, all bool, saving board.Mode) {
	if saving == board.Off {
		a.say(a.Stderr, "remark", "dibs.save is off, so hooks save nothing")
	}
	if len(copies) == 0 {
		a.printf("Nothing is saved.\n")
		return
	}
	shown := copies
	if !all {
		shown = copies[:min(len(copies), maxLines)]
	}
	rows := [][]string{{"ID", "WHEN", "AGENT", "WORKTREE", "WHY", "FILES"}}
	for _, c := range shown {
		files := prose.List(c.Files)
		if len(c.LeftOut) > 0 {
			var left []string
			for _, f := range c.LeftOut {
				left = append(left, fmt.Sprintf("%s (%s)", f.Path, f.Why))
			}
			files = strings.TrimPrefix(files+"; left out: "+prose.List(left), "; ")
		}
		rows = append(rows, []string{c.ID, prose.Span(a.Now().Sub(c.At)) + " ago", c.Agent, filepath.Base(c.Worktree), c.Cause, files})
	}
	a.table(rows)
	if more := len(copies) - len(shown); more > 0 {
		a.printf("and %d older, which --all lists\n", more)
	}
	a.printf("Files that git ignores, and those over 10 MiB, are never saved.\n")
}

func (a *app) recover(ctx context.Context, b *board.Board, req board.RecoverRequest) error {
	all, err := b.Recover(ctx, req)
	if err != nil {
		return err
	}
	var files []board.Recovered
	used := []lease.Copy{}
	for _, f := range all {
		if f.Left == "" {
			files, used = append(files, f), append(used, f.From)
		}
	}
	defer a.sayUnfinished(all)
	return show(a, used, func() {
		switch {
		case len(all) == 0:
			a.printf("Nothing to put back: what is saved is the same as what is there.\n")
		case req.DryRun:
			for _, f := range files {
				a.printPatch(f.Diff)
			}
		default:
			sayEach(a, "recovered", files, func(f board.Recovered) string {
				what := f.Path
				if f.Deleted {
					what = "the deletion of " + what
				}
				return prose.Line(fmt.Sprintf("%s, from %s (%s, %s, %s ago)", what, f.From.ID, f.From.Cause, f.From.Agent, prose.Span(a.Now().Sub(f.From.At))))
			})
		}
	})
}

// sayUnfinished names the files that still need someone's attention.
func (a *app) sayUnfinished(all []board.Recovered) {
	var conflicted []string
	left := map[string][]string{}
	for _, f := range all {
		if f.Conflicts {
			conflicted = append(conflicted, f.Path)
		} else if f.Left != "" {
			left[f.Left] = append(left[f.Left], f.Path)
		}
	}
	if len(conflicted) > 0 {
		a.say(a.Stderr, "conflict", prose.List(conflicted)+": both versions of some lines are between <<<<<<< and >>>>>>>, so edit those")
	}
	for _, why := range slices.Sorted(maps.Keys(left)) {
		a.say(a.Stderr, "left", prose.List(left[why])+": "+why)
	}
	if len(left) > 0 {
		a.say(a.Stderr, "hint", "to replace such a file all the same, name it, without --merge")
	}
}

// printPatch keeps every byte unless a terminal is reading, so that git apply can take it.
func (a *app) printPatch(patch string) {
	if isTerminal(a.Stdout) {
		patch = prose.Block(patch)
	}
	a.printf("%s", patch)
}

func (a *app) forget(b *board.Board, paths []string) error {
	files, err := b.Forget(paths...)
	if err != nil {
		return err
	}
	return show(a, []lease.Copy{}, func() {
		if len(files) == 0 {
			a.printf("Nothing is saved of that.\n")
			return
		}
		a.say(a.Stdout, "forgotten", prose.List(files))
		a.say(a.Stdout, "hint", "a file that is still there and uncommitted will be saved again, unless git ignores it")
	})
}
