package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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
Claiming what you hold extends it, and never shortens it. With --resource it
leases a name that is no path, such as a test database, or a member of a pool.`,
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
	if len(req.Patterns)+len(req.Resources) == 0 {
		return board.Grant{}, usagef("name a file, a folder or a glob to claim, or a --resource")
	}
	if err := a.checkWait(req); err != nil {
		return board.Grant{}, err
	}
	if a.board == nil {
		if _, err := a.open(ctx); err != nil {
			return board.Grant{}, err
		}
	}
	a.hintAtResource(req.Patterns)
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
	return a.board.Claim(ctx, req)
}

func (a *app) printGrant(g board.Grant, req board.ClaimRequest) {
	if !g.Granted {
		a.printDenial(g, req)
		return
	}
	l := g.Lease
	a.say(a.Stdout, "granted", fmt.Sprintf("%s to %s for %s (lease %.8s)",
		everyPattern(l.Patterns, ", "), prose.Line(l.Agent), prose.Span(l.ExpiresAt.Sub(a.Now())), l.ID))
	if g.Inherited {
		a.say(a.Stdout, "inherited", "it belongs to the run that this command is inside of, and ends with that")
	}
	if l.Provisional {
		a.say(a.Stdout, "provisional", "the remote has not confirmed it, so a claim on another machine may yet win")
	}
	if g.Paused {
		a.say(a.Stdout, "paused", "nothing was stored; 'git dibs pause --off' ends the pause")
	}
	sayEach(a, "warning", g.Unmerged, prose.Person.Unmerged)
	sayEach(a, "lesson", g.Lessons, describeLesson)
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
		a.say(a.Stdout, "hint", fmt.Sprintf("wait with %s, or write with %s",
			quoteCommand(waitCommandLine(req)),
			quoteCommand(noteCommandLine(g.Conflicts[0].Holder))))
	}
}

// waitCommandLine returns the command that queues for what req was denied.
func waitCommandLine(req board.ClaimRequest) string {
	words := []string{"git dibs claim --wait"}
	for _, name := range req.Resources {
		words = append(words, "--resource", prose.Arg(name))
	}
	if len(req.Patterns) > 3 {
		words, req.Patterns = append(words, "<pattern>..."), nil
	}
	for _, p := range req.Patterns {
		if strings.HasPrefix(p, "-") {
			p = "./" + p
		}
		words = append(words, prose.Arg(p))
	}
	if req.Run != nil {
		words[0] = "git dibs run --wait"
		words = append(words, "-- ...")
	}
	return strings.Join(words, " ")
}

// hintAtResource remarks on an argument such as port:3000, which is read as a path.
func (a *app) hintAtResource(args []string) {
	for _, arg := range args {
		if strings.Index(arg, ":") < 2 || strings.ContainsAny(arg, `/\.*?{[`) {
			continue
		}
		if _, err := os.Lstat(filepath.Join(a.Dir, arg)); err != nil {
			a.say(a.Stderr, "hint", fmt.Sprintf("%s is read as a path; for a port or a database, write --resource %[1]s", prose.Arg(arg)))
			return
		}
	}
}

// everyPattern words a lease's patterns, and leaves none out.
func everyPattern(patterns []string, separator string) string {
	words := make([]string, len(patterns))
	for i := range patterns {
		words[i] = prose.Patterns(patterns[i : i+1])
	}
	return strings.Join(words, separator)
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
