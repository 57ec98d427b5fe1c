package install

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A Finding is a reason why something that was set up would not work.
type Finding struct {
	Problem string
	Remedy  string
	// Fix is nil unless a repair is safe to make without asking. The repair may
	// prove to need the user, so Diagnose again afterwards.
	Fix func(context.Context) error
}

// Installed lists the targets that are set up, in any worktree.
func (in *Installer) Installed() (targets []string) {
	dirs, _ := in.hooksDirs(in.roots)
	if in.record.Hooks.has(GitHooks) || slices.ContainsFunc(dirs, func(dir string) bool { return in.wouldRun(dir, preCommit) }) {
		targets = append(targets, GitHooks)
	}
	for _, c := range clients() {
		if in.record.Hooks.has(c.name) || in.hasHooksAnywhere(c) {
			targets = append(targets, c.name)
		}
	}
	return targets
}

// Diagnose checks that what was set up would run, in every worktree.
func (in *Installer) Diagnose(ctx context.Context) ([]Finding, error) {
	installed := set(in.Installed())
	findings, err := in.diagnoseGitHooks(ctx, installed.has(GitHooks))
	findings = append(in.diagnoseBinary(installed.has(GitHooks)), findings...)
	for _, c := range clients() {
		if installed.has(c.name) {
			findings = append(findings, in.diagnoseHooks(ctx, c)...)
		}
		if in.record.Servers.has(c.name) {
			findings = append(findings, in.diagnoseServer(ctx, c)...)
		}
	}
	findings = append(findings, in.diagnoseHidden(ctx)...)
	// One broken file can hold both hooks and a server, or serve two clients.
	var said set
	return slices.DeleteFunc(findings, func(f Finding) bool { return !said.add(f.Problem) }), err
}

func (in *Installer) diagnoseBinary(gitHooks bool) []Finding {
	configured := in.bin.configured
	switch {
	case configured != "" && lookPath(program, nativeDir(configured)) == "":
		problem := fmt.Sprintf("hooks were set up for the %s in %s, which is gone", program, configured)
		if !in.bin.onPath() {
			problem += ", and this one is not on PATH"
		}
		return []Finding{{
			Problem: problem,
			Remedy:  "run 'git dibs init --all' again",
			Fix: func(ctx context.Context) error {
				if err := in.Install(ctx, Personal, in.record.Hooks...); err != nil {
					return err
				}
				return in.RegisterServer(ctx, in.record.Servers...)
			},
		}}
	case configured == "" && !in.bin.onPath():
		return []Finding{{
			Problem: program + " is not on PATH, so every hook does nothing",
			Remedy:  "add its folder to PATH, then restart your agents",
		}}
	case in.record.OnPath && !in.bin.onPath():
		return []Finding{{
			Problem: program + " is not on PATH, so agents cannot run it, nor start its MCP server",
			Remedy:  "add " + nativeDir(configured) + " to PATH, then restart your agents",
		}}
	case configured == "" && gitHooks:
		return []Finding{{
			Problem: "git's hooks do nothing in a program that lacks " + program + " on its PATH, as a graphical git client may",
			Remedy:  "run 'git dibs doctor --fix', which sets " + binDirKey,
			Fix:     func(ctx context.Context) error { return in.finish(in.rememberBinary(ctx)) },
		}}
	}
	return nil
}

func (in *Installer) diagnoseGitHooks(ctx context.Context, installed bool) (findings []Finding, err error) {
	dirs, err := in.hooksDirs(in.roots)
	for _, dir := range dirs {
		findings = append(findings, in.diagnoseLFS(dir)...)
		for _, name := range in.wantedGitHooks(dir, installed) {
			if in.wouldRun(dir, name) {
				findings = append(findings, in.diagnoseOldGitHook(ctx, dir, name)...)
				continue
			}
			f := Finding{
				Problem: fmt.Sprintf("git would not run the %s hook of dibs from %s", name, in.display(dir)),
				Remedy:  "run 'git dibs init --all', which adds it or prints the line to add",
			}
			if name == postCheckout {
				f.Problem += ", so new worktrees are not set up"
			}
			if in.rootOf(dir) != "" && !in.tracked(ctx, filepath.Join(dir, name)) {
				f.Fix = func(ctx context.Context) error { return in.finish(in.installGitHook(ctx, Personal, dir, name)) }
			}
			findings = append(findings, f)
		}
	}
	return findings, err
}

func (in *Installer) diagnoseHooks(ctx context.Context, c client) (findings []Finding) {
	for _, root := range in.roots {
		before := len(findings)
		for _, file := range slices.Compact([]string{c.personalFile, c.teamFile}) {
			findings = append(findings, in.diagnoseFile(filepath.Join(root, file), c.hooks(in.bin, Team))...)
		}
		if len(findings) > before {
			continue // nothing can be mended until the file is
		}
		for _, file := range slices.Compact([]string{c.personalFile, c.teamFile}) {
			findings = append(findings, in.diagnoseOldHooks(ctx, c, root, file)...)
		}
		if in.isGuarded(c, root) {
			continue
		}
		f := Finding{
			Problem: fmt.Sprintf("%s has no dibs hooks in %s", c.title, root),
			Remedy:  fmt.Sprintf("commit %s with the hooks, and merge it there", c.teamFile),
		}
		if !in.tracked(ctx, filepath.Join(root, c.personalFile)) && !in.awaitsCommit(ctx, c) {
			f.Remedy = fmt.Sprintf("run 'git dibs hook install --personal %s'", c.name)
			f.Fix = func(ctx context.Context) error { return in.finish(in.addHooks(ctx, c, root)) }
		}
		findings = append(findings, f)
	}
	if c.name == "codex" && lookPath("codex", in.repo.Getenv("PATH")) != "" {
		for _, root := range in.roots {
			if in.linkedToMain(root) || !in.hasHooks(c, root) {
				continue
			}
			if why := in.whyCodexSkipsHooks(c, root); why != "" {
				findings = append(findings, Finding{Problem: fmt.Sprintf("Codex skips the dibs hooks of %s: %s", root, why), Remedy: c.trust})
			}
		}
	}
	return findings
}

// diagnoseFile finds a settings file that keeps its client from running any hook.
func (in *Installer) diagnoseFile(path string, a addition) []Finding {
	content, err := readFile(path)
	if err == nil {
		_, err = a.add(content)
	}
	if err != nil {
		return []Finding{{Problem: fmt.Sprintf("%s: %v", in.display(path), err), Remedy: "repair the file, then run 'git dibs doctor --fix'"}}
	}
	if d, err := parseJSON(content); err == nil && stringOf(member(&d.root, "disableAllHooks")) == "true" {
		return []Finding{{Problem: in.display(path) + " turns all hooks off", Remedy: `remove "disableAllHooks" from it`}}
	}
	return nil
}

func (in *Installer) diagnoseServer(ctx context.Context, c client) (findings []Finding) {
	var missing []string
	for _, root := range in.roots {
		path, server := filepath.Join(root, c.serverFile), c.server(in.bin)
		if contains(path, server) || in.serverFileIsShared(ctx, c, root) {
			continue
		}
		if broken := in.diagnoseFile(path, server); broken != nil {
			findings = append(findings, broken...)
		} else {
			missing = append(missing, root)
		}
	}
	if len(missing) == 0 {
		return findings
	}
	return append(findings, Finding{
		Problem: fmt.Sprintf("%s has no dibs MCP server in %s of %s", c.title, c.serverFile, strings.Join(missing, ", ")),
		Remedy:  "run 'git dibs init --all' again",
		Fix:     func(ctx context.Context) error { return in.RegisterServer(ctx, c.name) },
	})
}
