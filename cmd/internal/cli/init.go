package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-dibs/git-dibs/hooks/install"
	"github.com/git-dibs/git-dibs/lease/board"
)

const nextSteps = `next:
    git dibs init --all          guard edits and commits, in git and in your coding clients
    git dibs init --agents-md    teach agents to claim first, in AGENTS.md
    git dibs claim src -m why    make a claim, which 'git dibs status' then shows
`

func initCommand() command {
	return command{
		name: "init", json: jsonOf[install.Report](),
		summary: "Set up this repository",
		about: `On its own it creates .dibs/lessons/ and prints the next steps. No other command
needs it first.

With --all it installs git's hooks, and the hooks and the MCP server of every
client that it finds in the repository or on PATH. This set-up is for you
alone. It applies in every worktree, including those added later. It changes no
tracked file, unless a client has no other place for its settings.`,
		define: func(a *app, f *flagSet) action {
			all := f.Bool("all", false, "set up git's hooks and every client found")
			team := f.Bool("team", false, "like --all --agents-md, but write the hooks as files to commit")
			agents := f.Bool("agents-md", false, "keep a short block in AGENTS.md that teaches agents the protocol")
			return func(ctx context.Context, _ []string) error {
				repo, in, err := a.installer()
				if err != nil {
					return err
				}
				board.UninstallMark(repo).Remove()
				if repo.Root != "" {
					err = os.MkdirAll(lessonsDir(repo.Root), 0o777)
				}
				if *agents || *team {
					err = errors.Join(err, in.AddAgentsBlock())
				}
				switch {
				case *team:
					return a.setUpAll(ctx, in, install.Team, err)
				case *all:
					return a.setUpAll(ctx, in, install.Personal, err)
				case *agents || err != nil:
					return a.showSetUp(in.Report(), "AGENTS.md is up to date", err)
				}
				return show(a, in.Report(), func() { a.printf("lessons go in .dibs/lessons/\n%s", nextSteps) })
			}
		},
	}
}

func lessonsDir(root string) string { return filepath.Join(root, ".dibs", "lessons") }

// setUpAll installs git's hooks and every client found. It does so even after an
// earlier failure, which it returns together with any of its own.
func (a *app) setUpAll(ctx context.Context, in *install.Installer, scope install.Scope, failure error) error {
	clients := in.Detect()
	targets := append([]string{install.GitHooks}, clients...)
	failure = errors.Join(failure, in.Install(ctx, scope, targets...), in.RegisterServer(ctx, clients...))
	r := in.Report()
	if len(clients) == 0 {
		r.Todo = append(r.Todo, "no coding client was found here or on PATH: name yours with 'git dibs hook install <client>'")
	}
	if scope == install.Team && len(r.Changes) > 0 {
		r.Todo = append(r.Todo, "commit the files that 'git status' now shows; teammates with git-dibs then run 'git dibs init --all'")
	}
	return a.showSetUp(r, "already set up: "+strings.Join(targets, ", "), failure)
}
