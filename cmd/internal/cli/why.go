package cli

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func whyCommand() command {
	return command{
		name: "why", args: "<path>", complete: offerPaths, json: jsonOf[board.Explanation](),
		summary: "Show all that is known of a path",
		about: `It says who holds the path and through what, who waits for it, who has changed which
lines and where, its conflicts, its saved copies, its lessons and its last events. The
path may be a folder or a glob. It exits 0 whatever it finds.`,
		define: func(a *app, _ *flagSet) action {
			return func(ctx context.Context, args []string) error {
				if len(args) != 1 {
					return usagef("name one path")
				}
				b, err := a.open(ctx)
				if err != nil {
					return err
				}
				ctx, stop := interruptible(ctx) // so that its scratch files are removed
				defer stop()
				e, err := b.Why(ctx, args[0])
				if err != nil {
					return err
				}
				a.hintAtResource(args)
				return show(a, e, func() { a.printExplanation(args[0], e) })
			}
		},
	}
}

// shownCopies is how many saved copies an explanation prints.
const shownCopies = 3

func (a *app) printExplanation(path string, e board.Explanation) {
	if len(e.Holders) == 0 {
		a.say(a.Stdout, "free", "no one holds "+prose.Line(path))
	}
	sayEach(a, "held", e.Holders, func(c lease.Conflict) string {
		text := prose.Person.Conflict(c, a.Now())
		if c.Holder.Automatic { // of which each worktree can have one
			text += "; an automatic claim, in the worktree " + prose.Line(filepath.Base(c.Holder.Worktree))
		}
		return text
	})
	sayEach(a, "waiting", e.Waiting, func(c lease.Conflict) string {
		return fmt.Sprintf("%s wants %s, since %s ago", prose.Person.Holder(c.Holder), prose.Line(c.Through), prose.Span(a.Now().Sub(c.Holder.CreatedAt)))
	})
	sayEach(a, "changed", e.Changes, func(u lease.Unmerged) string {
		return fmt.Sprintf("%s by %s: %s", prose.Line(u.Path), prose.Line(u.Agent), prose.Whereabouts(u))
	})
	sayEach(a, "conflict", e.Conflicts, describeConflict)
	for _, f := range e.Failures {
		a.sayLines(a.Stdout, prose.Person.Failure(f))
	}
	if e.Partial {
		a.say(a.Stdout, "unchecked", "there may be more changes and conflicts")
	}
	sayEach(a, "saved", e.Copies[:min(len(e.Copies), shownCopies)], func(c lease.Copy) string {
		return prose.Line(fmt.Sprintf("%s, in %s (%s, %s, %s ago)", prose.List(c.Files), c.ID, c.Cause, c.Agent, prose.Span(a.Now().Sub(c.At))))
	})
	if older := len(e.Copies) - shownCopies; older > 0 {
		a.say(a.Stdout, "saved", fmt.Sprintf("and %d older, which 'git dibs recover' lists", older))
	}
	sayEach(a, "lesson", e.Lessons, describeLesson)
	sayEach(a, "event", e.Events, func(e lease.Event) string {
		return fmt.Sprintf("%s ago, %s by %s: %s", prose.Span(a.Now().Sub(e.At)), prose.Line(string(e.Kind)), prose.Line(e.Agent), prose.Person.Event(e))
	})
}
