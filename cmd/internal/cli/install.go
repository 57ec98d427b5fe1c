package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/hooks/install"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

func hookInstallCommand() command {
	return command{
		name: "hook install", args: "<target>...", complete: offerTargets, json: jsonOf[install.Report](),
		summary: "Install the hooks for git or for a client",
		about: `The targets are pre-commit (which also installs post-commit), claude, codex,
gemini, copilot, opencode, cursor, qwen and pi. A client's hooks go into the file that a
team commits, such as .claude/settings.json. Hooks and settings that are already
there are kept.`,
		define: func(a *app, f *flagSet) action {
			personal := f.Bool("personal", false, "install for you alone, in every worktree and out of git status")
			return func(ctx context.Context, targets []string) error {
				repo, in, err := a.installerFor(targets)
				if err != nil {
					return err
				}
				board.UninstallMark(repo).Remove()
				scope := install.Team
				if *personal {
					scope = install.Personal
				}
				err = in.Install(ctx, scope, targets...)
				if err == nil && in.Report().Incomplete {
					err = errors.New("a git hook will not run until you have added its line")
				}
				return a.showSetUp(in.Report(), "already installed", err)
			}
		},
	}
}

func hookUninstallCommand() command {
	return command{
		name: "hook uninstall", args: "<target>...", complete: offerTargets, json: jsonOf[install.Report](),
		summary: "Remove the hooks for git or for a client",
		about: `Removes the target's hooks, yours and the team's, and the MCP server that init
registered with it. Each file gets back the bytes that it had before.`,
		define: func(a *app, _ *flagSet) action {
			return func(ctx context.Context, targets []string) error {
				_, in, err := a.installerFor(targets)
				if err != nil {
					return err
				}
				err = in.Uninstall(ctx, targets...)
				return a.showSetUp(in.Report(), "nothing to remove", err)
			}
		},
	}
}

func postCheckoutCommand() command {
	return setUpWorktreeCommand("hook post-checkout", "Give a new worktree the personal set-up")
}

func postMergeCommand() command {
	return setUpWorktreeCommand("hook post-merge", "Save a personal file that a merge has replaced")
}

func setUpWorktreeCommand(name, summary string) command {
	return command{
		name: name, args: "[<git's arguments>]", hidden: true, summary: summary,
		define: func(a *app, _ *flagSet) action {
			return func(ctx context.Context, _ []string) error {
				a.setUpWorktree(ctx)
				return nil
			}
		},
	}
}

// setUpWorktree is for git's hooks, and only warns of a failure.
func (a *app) setUpWorktree(ctx context.Context) {
	_, in, err := a.installer()
	if err == nil {
		err = in.SetUpWorktree(ctx)
		for _, step := range in.Report().Todo {
			a.say(a.Stderr, "git-dibs", prose.Line(step))
		}
	}
	if err != nil {
		a.warn(fmt.Errorf("git-dibs could not set up this worktree: %w", err))
	}
}

func (a *app) installer() (*gitrepo.Repo, *install.Installer, error) {
	repo, err := gitrepo.Find(cmp.Or(a.Dir, "."), a.Env)
	if err != nil {
		return nil, nil, err
	}
	executable, _ := os.Executable() // without it, hooks rely on PATH
	in, err := install.New(repo, executable)
	return repo, in, err
}

func (a *app) installerFor(targets []string) (*gitrepo.Repo, *install.Installer, error) {
	if len(targets) == 0 {
		return nil, nil, usagef("name a target: %s", strings.Join(install.Targets(), ", "))
	}
	return a.installer()
}

// showSetUp prints the changes that were made, even after a failure, and then
// returns the failure. If nothing changed or failed, it prints ifUnchanged.
func (a *app) showSetUp(r install.Report, ifUnchanged string, failure error) error {
	return errors.Join(withoutRepeats(failure), show(a, r, func() {
		a.printSetUp(r)
		if len(r.Changes) == 0 && !r.Incomplete && failure == nil {
			a.printf("%s\n", ifUnchanged)
		}
	}))
}

// withoutRepeats drops the repeats among joined errors: one broken settings file
// can fail both the hooks and the MCP server, or two clients, with the same error.
func withoutRepeats(err error) error {
	if err == nil {
		return nil
	}
	var lines []string
	for line := range strings.SplitSeq(err.Error(), "\n") {
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if text := strings.Join(lines, "\n"); text != err.Error() {
		return errors.New(text)
	}
	return err
}

// printSetUp only counts the changes in other worktrees, of which there can be dozens.
func (a *app) printSetUp(r install.Report) {
	elsewhere := 0
	for _, c := range r.Changes {
		if c.Elsewhere {
			elsewhere++
		} else {
			a.say(a.Stdout, string(c.Action), prose.Line(fmt.Sprintf("%s (%s)", c.Path, c.What)))
		}
	}
	if elsewhere > 0 {
		a.printf("and %s in other worktrees\n", prose.Count(elsewhere, "change"))
	}
	for _, step := range r.Todo {
		a.say(a.Stdout, "todo", strings.ReplaceAll(prose.Block(step), "\n", "\n    "))
	}
}
