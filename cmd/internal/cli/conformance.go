package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func conformanceCommand() command {
	return command{
		name: "conformance", args: "[<registry> <merges>]", complete: offerFiles, json: jsonOf[board.Conformance](),
		summary: "Score how well commits kept to leases",
		about: `It grades each file of the commits that the post-commit hook recorded, against the
leases that were live then, and exits 2 if any went into another agent's lease.
With two files it grades a worklease registry and its merges, and needs no
repository.`,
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
				a.remark(c.Remarks)
				return unless(len(c.Violations) == 0, show(a, c, func() {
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
		return board.ScoreRegistry(a.file(files[0]), a.file(files[1]), since, a.Now())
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

// file returns where a file that the user named is. Git runs an alias from the
// root, and says in GIT_PREFIX where the user was.
func (a *app) file(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	if _, err := os.Lstat(filepath.Join(a.Dir, ".git")); err == nil {
		return filepath.Join(a.Dir, a.getenv("GIT_PREFIX"), name)
	}
	return filepath.Join(a.Dir, name)
}

// remark tells what was left out or changed, apart from the result.
func (a *app) remark(remarks []string) {
	for _, text := range remarks {
		a.say(a.Stderr, "remark", prose.Line(text))
	}
}
