package install

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A form builds an addition for one way of reaching the program.
type form func(binary, Scope) addition

// isOutdated reports whether the file at path has an addition that this release would
// write differently. How it reaches the program does not count: teammates differ in that.
func (in *Installer) isOutdated(path string, build form) bool {
	content, _ := readFile(path)
	forms := []addition{
		build(binary{}, Team),
		build(binary{dir: "elsewhere"}, Team),
		build(binary{dir: nativeDir(in.bin.configured)}, Personal),
	}
	return forms[0].in(content) && !slices.ContainsFunc(forms, func(a addition) bool {
		after, err := a.add(content)
		return err != nil || bytes.Equal(after, content)
	})
}

// diagnoseOld finds an outdated addition. If git tracks the file, it is changed in this
// worktree alone, and the others get the change by merging it.
func (in *Installer) diagnoseOld(ctx context.Context, path, what string, scope Scope, build form) []Finding {
	root := in.rootOf(resolve(path))
	if root == "" || !in.isOutdated(path, build) {
		return nil
	}
	f := Finding{
		Problem: fmt.Sprintf("%s has the %s of another version of dibs", in.display(path), what),
		Remedy:  "run 'git dibs doctor --fix'",
	}
	if in.tracked(ctx, path) {
		if root != in.root {
			return nil
		}
		scope = Team
		f.Problem += " (git tracks it, so commit the update)"
	}
	f.Fix = func(ctx context.Context) error {
		return in.finish(in.add(path, build(in.bin, scope), what), in.rememberBinary(ctx))
	}
	return []Finding{f}
}

func (in *Installer) diagnoseOldHooks(ctx context.Context, c client, root, file string) []Finding {
	scope := Team
	if file == c.personalFile && in.record.Hooks.has(c.name) {
		scope = Personal
	}
	return in.diagnoseOld(ctx, filepath.Join(root, file), c.title+" hooks", scope, c.hooks)
}

// diagnoseOldGitHook does not change a line that has no markers, which the user put there.
func (in *Installer) diagnoseOldGitHook(ctx context.Context, dir, name string) (findings []Finding) {
	build := func(bin binary, scope Scope) addition { return gitHook{name, bin.pathPrefix(scope)} }
	if script := scriptFor(dir, name); contains(script, commentBlock("")) && !isLink(script) {
		scope := Team
		if in.record.Hooks.has(GitHooks) || name != preCommit && name != postCommit {
			scope = Personal
		}
		findings = in.diagnoseOld(ctx, script, name+" hook", scope, build)
	}
	if script := huskyScript(dir, name); contains(script, commentBlock("")) {
		findings = append(findings, in.diagnoseOld(ctx, script, name+" hook", Team, build)...)
	}
	if name == preCommit && findings == nil {
		return in.diagnoseCopiedLine(dir)
	}
	return findings
}

// diagnoseCopiedLine finds the first release's pre-commit line where the user has copied it.
func (in *Installer) diagnoseCopiedLine(dir string) (findings []Finding) {
	const oldStart = "(" + isFound + " || exit 0; "
	for _, path := range append(in.managerConfigs(dir, preCommit), scriptFor(dir, preCommit)) {
		if fileHasText(path, oldStart+"ulimit") && !contains(path, commentBlock("")) {
			findings = append(findings, Finding{
				Problem: in.display(path) + " does nothing in a program that lacks " + program + " on its PATH, as a graphical git client may",
				Remedy:  "in the line for dibs, put this after the opening bracket: " + strings.TrimSpace(pathFallback),
			})
		}
	}
	return findings
}
