package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
	"github.com/git-dibs/git-dibs/lessons"
)

func claimCommand() command {
	return command{
		name: "claim", args: "<pattern>...", complete: offerPaths, json: jsonOf[board.Grant](),
		summary: "Lease files, folders or globs",
		about: `A claim is all or nothing, and exits 2 if another agent holds a path that it
covers. Patterns are relative to the current folder; ":/" starts at the root. A
folder means all that is in it. Quote globs, so that they cover new files too.
Claiming what you hold extends it, and never shortens it.`,
		define: func(a *app, f *flagSet) action {
			var req board.ClaimRequest
			claimFlags(f, &req)
			return func(ctx context.Context, args []string) error {
				req.Patterns = args
				g, err := a.claim(ctx, req)
				if cycle, ok := errors.AsType[*lease.CycleError](err); ok {
					g = board.Grant{Conflicts: cycle.Conflicts, Unmerged: []lease.Unmerged{}, Lessons: []lessons.Lesson{}}
					return cmp.Or(show(a, g, func() {}), err)
				}
				if err != nil {
					return err
				}
				return denyUnless(g.Granted, show(a, g, func() { a.printGrant(g, req) }))
			}
		},
	}
}

func (a *app) claim(ctx context.Context, req board.ClaimRequest) (board.Grant, error) {
	if len(req.Patterns) == 0 {
		return board.Grant{}, usagef("name a file, a folder or a glob to claim")
	}
	if err := a.checkWait(req); err != nil {
		return board.Grant{}, err
	}
	b, err := a.open(ctx)
	if err != nil {
		return board.Grant{}, err
	}
	if req.Wait > 0 {
		var stop context.CancelFunc
		ctx, stop = interruptible(ctx)
		defer stop()
	}
	var shown string
	req.Waiting = func(conflicts []lease.Conflict) {
		if c := conflicts[0]; c.Holder.ID != shown && isTerminal(a.Stderr) {
			shown = c.Holder.ID
			a.say(a.Stderr, "waiting", prose.Person.Conflict(c, a.Now()))
		}
	}
	return b.Claim(ctx, req)
}

func (a *app) printGrant(g board.Grant, req board.ClaimRequest) {
	if !g.Granted {
		a.printDenial(g, req)
		return
	}
	l := g.Lease
	a.say(a.Stdout, "granted", fmt.Sprintf("%s to %s for %s (lease %.8s)",
		prose.Line(strings.Join(l.Patterns, ", ")), prose.Line(l.Agent), prose.Span(l.ExpiresAt.Sub(a.Now())), l.ID))
	if l.Provisional {
		a.say(a.Stdout, "provisional", "the remote has not confirmed it, so a claim on another machine may yet win")
	}
	if g.Paused {
		a.say(a.Stdout, "paused", "nothing was stored; 'git dibs pause --off' ends the pause")
	}
	sayEach(a, "warning", g.Unmerged, prose.Person.Unmerged)
	sayEach(a, "lesson", g.Lessons, func(l lessons.Lesson) string {
		return fmt.Sprintf("%s; see: git dibs lesson show %s", prose.Line(l.Title), prose.Arg(l.Slug))
	})
}

func (a *app) printDenial(g board.Grant, req board.ClaimRequest) {
	a.printConflicts("denied", g.Conflicts)
	sayEach(a, "denied", g.Unmerged, prose.Person.Unmerged)
	switch {
	case g.Offline:
		a.say(a.Stdout, "denied", "the remote cannot be reached, and dibs.offline is deny")
	case g.Editable && !req.Separate:
		a.say(a.Stdout, "hint", "it is only being edited in another worktree, so you may edit it here without a claim")
	case len(g.Conflicts) == 0:
		a.say(a.Stdout, "hint", "dibs.unmerged is deny: bring those changes into this worktree, then claim again")
	default:
		what := "<pattern>..."
		if len(req.Patterns) <= 3 {
			var quoted []string
			for _, p := range req.Patterns {
				if strings.HasPrefix(p, "-") {
					p = "./" + p
				}
				quoted = append(quoted, prose.Arg(p))
			}
			what = strings.Join(quoted, " ")
		}
		a.say(a.Stdout, "hint", fmt.Sprintf("wait with %s, or write with %s",
			quoteCommand("git dibs claim --wait "+what),
			quoteCommand(noteCommandLine(g.Conflicts[0].Holder))))
	}
}

func (a *app) printConflicts(label string, conflicts []lease.Conflict) {
	sayEach(a, label, conflicts, func(c lease.Conflict) string { return prose.Person.Conflict(c, a.Now()) })
}

// noteCommandLine returns the command that writes to a lease's holder.
func noteCommandLine(l lease.Lease) string {
	return "git dibs note --to " + prose.Arg(l.Agent) + ` "..."`
}

// quoteCommand puts a command in single quotes, or in backquotes if it has single quotes itself.
func quoteCommand(command string) string {
	if strings.Contains(command, "'") {
		return "`" + command + "`"
	}
	return "'" + command + "'"
}
