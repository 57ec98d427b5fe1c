package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/git-dibs/git-dibs/hooks"
	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
)

func hookCommand() command {
	return command{
		name: "hook", args: "<client>", complete: firstOnly(offerTargets),
		summary: "Answer a coding client's hook",
		about: `This is what the hooks of claude, codex, gemini, copilot, opencode, cursor, qwen
and pi run. It reads the client's JSON on standard input. To deny a tool it prints
the client's JSON, says why on standard error, and exits 2. If it cannot do its
job, it warns and exits 0. Any other client can be connected as generic, which
takes the JSON that docs/clients.md describes.`,
		define: func(a *app, f *flagSet) action {
			event := f.String("event", "", "the `NAME` of Copilot's event, which its JSON leaves out")
			return func(ctx context.Context, args []string) error {
				if len(args) != 1 {
					return usagef("name one of: install, uninstall, pre-commit, or a client")
				}
				debug.SetGCPercent(200) // or opening many leases starts a collection, just before the exit
				answer, err := hooks.Agent(ctx, a.boardOptions(), hooks.Call{Client: args[0], Event: *event, Payload: a.Stdin})
				if errors.Is(err, hooks.ErrUnknownClient) {
					return usageError{err}
				}
				if len(answer.Output) > 0 {
					a.printf("%s", answer.Output)
				}
				if answer.Denial != "" {
					fmt.Fprintln(a.Stderr, answer.Denial)
				}
				return denyUnless(answer.Denial == "", err)
			}
		},
	}
}

func preCommitCommand() command {
	return command{
		name: "hook pre-commit", json: jsonOf[board.Report](),
		summary: "Refuse a commit that touches another agent's claim",
		about: `This is what git's pre-commit hook runs. It exits 2 if another agent holds a
staged file. In a merge it checks only the files that differ from every parent.
If it cannot do its job, it warns and exits 0.`,
		define: func(a *app, _ *flagSet) action {
			return func(ctx context.Context, _ []string) error {
				v := hooks.PreCommit(ctx, a.boardOptions())
				r := board.Report{Free: len(v.Conflicts) == 0, Conflicts: append([]lease.Conflict{}, v.Conflicts...), Unmerged: []lease.Unmerged{}}
				return denyUnless(!v.Blocked, show(a, r, func() { a.printCommitVerdict(v) }))
			}
		},
	}
}

func postCommitCommand() command {
	return command{
		name: "hook post-commit", hidden: true,
		summary: "Record a commit, and warn if it went into another agent's claim or will not merge",
		define: func(a *app, _ *flagSet) action {
			return func(ctx context.Context, _ []string) error {
				if conflicts := hooks.PostCommit(ctx, a.boardOptions()); len(conflicts) > 0 {
					a.sayConflicts("violation", conflicts)
					a.say(a.Stderr, "hint", "the commit went into that claim; tell its holder with '"+noteCommandLine(conflicts[0].Holder)+"'")
				}
				a.sayLines(a.Stderr, prose.Collisions(hooks.CommitCollisions(ctx, a.boardOptions())))
				a.setUpWorktree(ctx)
				return nil
			}
		},
	}
}

func (a *app) printCommitVerdict(v board.Verdict) {
	if !v.Blocked {
		a.sayConflicts("warning", v.Conflicts)
		return
	}
	a.sayConflicts("denied", v.Conflicts)
	a.say(a.Stderr, "hint", "leave that out of the commit, wait for its release, or ask with '"+noteCommandLine(v.Conflicts[0].Holder)+"'")
	// Only a person is told how to get past the guard. A model would simply do it.
	if isTerminal(a.Stderr) {
		a.say(a.Stderr, "hint", "to commit it all the same, put DIBS_GUARD=warn before the command")
	}
}

// sayConflicts writes to standard error, as git's hooks do. If that is not a
// terminal, the reader is probably a model.
func (a *app) sayConflicts(label string, conflicts []lease.Conflict) {
	voice := prose.Model
	if isTerminal(a.Stderr) {
		voice = prose.Person
	}
	for _, c := range conflicts[:min(len(conflicts), maxLines)] {
		a.say(a.Stderr, label, voice.Conflict(c, a.Now()))
	}
	if len(conflicts) > maxLines {
		a.say(a.Stderr, label, fmt.Sprintf("and %d more", len(conflicts)-maxLines))
	}
}
