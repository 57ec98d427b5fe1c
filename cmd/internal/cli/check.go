package cli

import (
	"context"
	"io"
	"strconv"
	"strings"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func checkCommand() command {
	return command{
		name: "check", args: "<pattern>...", complete: offerPaths, json: jsonOf[board.Report](),
		summary: "Say whether another agent holds any of some paths",
		about: `Exits 2 if a claim of them would be denied. It also warns of others' unmerged
changes to them, and changes nothing. Names read with --stdin are never globs.
With --wait it answers once they are free, without claiming them or queueing.`,
		define: func(a *app, f *flagSet) action {
			stdin := f.Bool("stdin", false, "read file names from standard input, one a line")
			nul := f.BoolP("null", "z", false, "with --stdin, names end with NUL")
			var req board.ClaimRequest
			f.resourceVar(&req.Resources, "check the resource `NAME`, or whether that pool has a free member; may be repeated")
			f.waitVar(&req.Wait, "wait until it is free, for at most `D`")
			return func(ctx context.Context, args []string) error {
				req.Patterns = args
				switch err := a.checkWait(req); {
				case err != nil:
					return err
				case req.Wait > 0 && *stdin:
					return usagef("--wait does not go with --stdin")
				case *nul && !*stdin:
					return usagef("-z needs --stdin")
				case len(args)+len(req.Resources) == 0 && !*stdin:
					return usagef("name a file, a folder or a glob to check, or a --resource")
				}
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				a.hintAtResource(args)
				r, err := b.CheckClaim(ctx, req)
				if err == nil && *stdin {
					err = a.checkNames(ctx, b, *nul, &r)
				}
				if err != nil {
					return err
				}
				return denyUnless(r.Free, show(a, r, func() { a.printReport(r) }))
			}
		},
	}
}

// checkNames checks the file names on standard input, and adds the findings to r.
func (a *app) checkNames(ctx context.Context, b *board.Board, nul bool, r *board.Report) error {
	data, err := io.ReadAll(asUTF8(a.Stdin))
	if err != nil {
		return err
	}
	names := strings.FieldsFunc(string(data), func(c rune) bool {
		return nul && c == 0 || !nul && (c == '\n' || c == '\r')
	})
	for i, name := range names {
		// Without -z, git quotes a name that has unusual characters.
		if plain, err := strconv.Unquote(name); err == nil && !nul && name[0] == '"' {
			names[i] = plain
		}
	}
	more, err := b.CheckPaths(ctx, names...)
	r.Free = r.Free && more.Free
	r.Conflicts, r.Unmerged = append(r.Conflicts, more.Conflicts...), append(r.Unmerged, more.Unmerged...)
	return err
}

func (a *app) printReport(r board.Report) {
	label := "warning"
	if r.Free {
		a.say(a.Stdout, "free", "no other agent holds it")
	} else if len(r.Conflicts) == 0 {
		label = "denied"
	}
	a.printConflicts("held", r.Conflicts)
	sayEach(a, label, r.Unmerged, prose.Person.Unmerged)
}
