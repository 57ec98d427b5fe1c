package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func conformanceCommand() command {
	return command{
		name: "conformance", args: "[<registry> <merges>]", complete: offerFiles, json: jsonOf[board.Conformance](),
		summary: "Score how well commits kept to leases",
		about: `The post-commit hook records each commit. This compares every file in those
commits with the leases that were live at the time, and exits 2 if an agent
committed a file that another one held. Given a worklease registry and its merges
file, it scores those instead, and needs no repository.`,
		define: func(a *app, f *flagSet) action {
			var last time.Duration
			f.durationVar(&last, "since", "grade only the last `D`, such as 8h")
			return func(ctx context.Context, args []string) error {
				var since time.Time
				if last > 0 {
					since = a.Now().Add(-last)
				}
				c, err := a.conformance(ctx, args, since)
				if err != nil {
					return err
				}
				a.printRemarks(c.Remarks)
				return denyUnless(len(c.Violations) == 0, show(a, c, func() {
					a.printConformance(c)
					if c.Total == 0 && len(args) == 0 && last == 0 {
						a.say(a.Stdout, "hint", "commits are recorded once you run 'git dibs hook install pre-commit'")
					}
				}))
			}
		},
	}
}

func (a *app) conformance(ctx context.Context, files []string, since time.Time) (board.Conformance, error) {
	if len(files) == 2 {
		return board.ScoreRegistry(a.userFile(files[0]), a.userFile(files[1]), since, a.Now())
	}
	if len(files) > 0 {
		return board.Conformance{}, usagef("name both a registry and a merges file, or neither")
	}
	b, err := a.open(ctx)
	if err != nil {
		return board.Conformance{}, err
	}
	return b.Conformance(ctx, since)
}

func (a *app) printConformance(c board.Conformance) {
	changed := func(f board.ChangedFile) string {
		if f.Commit == "" {
			return fmt.Sprintf("%s changed %s", f.Agent, f.File)
		}
		return fmt.Sprintf("%s changed %s in %.7s", f.Agent, f.File, f.Commit)
	}
	sayEach(a, "violation", c.Violations, func(v board.Violation) string {
		holder := v.ConflictingClaim.Agent
		if intent := v.ConflictingClaim.Intent; intent != "" {
			holder += " (" + intent + ")"
		}
		return prose.Line(changed(v.ChangedFile) + " while it was held by " + holder)
	})
	sayEach(a, "warning", c.Warnings, func(f board.ChangedFile) string { return prose.Line(changed(f) + " without a lease") })
	if c.Total == 0 {
		a.printf("No changes to score.\n")
		return
	}
	// Rounding must not make a fleet with a violation look perfect.
	a.say(a.Stdout, "score", fmt.Sprintf("%.2f (%d of %s respected, %s, %s)", float64(100*c.Respected/c.Total)/100, c.Respected,
		prose.Count(c.Total, "change"), prose.Count(len(c.Violations), "violation"), prose.Count(len(c.Warnings), "warning")))
}
