package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/hooks"
	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/lease/prose"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// recentFailure is how long doctor goes on reporting a hook's failure.
const recentFailure = 72 * time.Hour

type finding struct {
	Problem string `json:"problem"`
	Remedy  string `json:"remedy"`
	Fixable bool   `json:"fixable"`
	fix     func(context.Context) error
}

type diagnosis struct {
	Healthy   bool      `json:"healthy"`
	Installed []string  `json:"installed"`
	Findings  []finding `json:"findings"`
	Fixed     []finding `json:"fixed"`
	Limits    []string  `json:"limits,omitempty"` // what is not guarded here, and has no remedy
}

func (d *diagnosis) add(problem, remedy string, fix func(context.Context) error) {
	d.Healthy = false
	d.Findings = append(d.Findings, finding{problem, remedy, fix != nil, fix})
}

func doctorCommand() command {
	return command{
		name: "doctor", repairs: true, json: jsonOf[diagnosis](),
		summary: "Check that the hooks would run and the state is sound",
		about: `Looks for a hook that would not run in some worktree, a Codex hook that is not
trusted, a missing MCP server or binary, a leftover lock, a damaged ref, trouble
with the remote, and recent hook failures. Each finding comes with its remedy.
Exits 1 if any is left.`,
		define: func(a *app, f *flagSet) action {
			fix := f.Bool("fix", false, "apply the remedies that are safe")
			return func(ctx context.Context, _ []string) error {
				d, err := a.diagnose(ctx)
				if err == nil && *fix {
					d, err = a.repair(ctx, d)
				}
				if err != nil {
					return err
				}
				if err = show(a, d, func() { a.printDiagnosis(d) }); err == nil && !d.Healthy {
					return exitCode(1)
				}
				return err
			}
		},
	}
}

func (a *app) diagnose(ctx context.Context) (diagnosis, error) {
	repo, in, err := a.installer()
	if err != nil {
		return diagnosis{}, err
	}
	d := diagnosis{Healthy: true, Installed: append([]string{}, in.Installed()...), Findings: []finding{}, Fixed: []finding{}}
	findings, err := in.Diagnose(ctx)
	for _, f := range findings {
		d.add(f.Problem, f.Remedy, f.Fix)
	}
	d.checkUninstallMark(ctx, repo)
	d.checkJujutsu(repo)
	if b, openErr := board.Open(ctx, a.boardOptions()); openErr != nil {
		d.add(openErr.Error(), "correct that; until then commands fail, and hooks let everything through", nil)
	} else {
		for _, p := range b.Diagnose(ctx) {
			d.add(p.What, p.Remedy, p.Fix)
		}
		d.checkWebhooks(b)
	}
	for _, f := range hooks.Failures(repo) {
		if a.Now().Sub(f.At) < recentFailure {
			d.add(fmt.Sprintf("the %s hook failed at %s: %s", f.Hook, f.At.Local().Format(time.DateTime), f.Message),
				"remove the cause; 'git dibs doctor --fix' only clears this report",
				func(context.Context) error { return hooks.ForgetFailures(repo) })
		}
	}
	return d, err
}

func (d *diagnosis) checkJujutsu(repo *gitrepo.Repo) {
	var colocated, workspaces bool
	all, _ := repo.Worktrees()
	for _, w := range all {
		_, err := os.Stat(filepath.Join(w.Root, ".jj", "repo"))
		colocated, workspaces = colocated || err == nil, workspaces || w.Jujutsu()
	}
	if colocated || workspaces {
		d.Limits = append(d.Limits, "'jj commit' runs no git hook, so dibs stops an agent's edits but not jj's commits; "+
			"run 'git dibs init --all' again after each 'jj workspace add'")
	}
	if workspaces {
		d.Limits = append(d.Limits, "a jj workspace has leases and the edit guard, but no conflict notices, warnings of unmerged work or saved copies")
	}
}

// repair tries each fix once, and looks again, because one problem can hide
// another. Only a problem that has gone counts as fixed.
func (a *app) repair(ctx context.Context, d diagnosis) (_ diagnosis, err error) {
	among := func(list []finding, f finding) bool {
		return slices.ContainsFunc(list, func(other finding) bool { return other.Problem == f.Problem })
	}
	var tried []finding
	for range 4 {
		before := len(tried)
		for _, f := range d.Findings {
			if f.Fixable && !among(tried, f) {
				tried = append(tried, f)
				a.warn(f.fix(ctx))
			}
		}
		if len(tried) == before {
			break
		}
		if d, err = a.diagnose(ctx); err != nil {
			return d, err
		}
	}
	d.Fixed = append(d.Fixed, slices.DeleteFunc(tried, func(f finding) bool { return among(d.Findings, f) })...)
	for i := range d.Findings {
		d.Findings[i].Fixable = false
	}
	return d, nil
}

func (a *app) printDiagnosis(d diagnosis) {
	for _, f := range d.Fixed {
		a.say(a.Stdout, "fixed", prose.Line(f.Problem))
	}
	for _, limit := range d.Limits {
		a.say(a.Stdout, "note", limit)
	}
	fixable := 0
	for _, f := range d.Findings {
		a.say(a.Stdout, "problem", prose.Line(f.Problem))
		a.printf("  remedy: %s\n", prose.Line(f.Remedy))
		if f.Fixable {
			fixable++
		}
	}
	switch {
	case fixable > 0:
		a.say(a.Stdout, "hint", "'git dibs doctor --fix' mends "+prose.Count(fixable, "problem"))
	case len(d.Installed) == 0:
		if d.Healthy {
			a.printf("no problems found\n")
		}
		a.say(a.Stdout, "hint", "no hooks are installed, so nothing stops an edit or a commit; 'git dibs init --all' installs them")
	case d.Healthy:
		a.printf("no problems found; hooks are in place for %s\n", strings.Join(d.Installed, ", "))
	}
}
