package install

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// newFirstReleaseFixture also returns the files that the first release installed.
func newFirstReleaseFixture(t *testing.T) (*fixture, []txtar.File) {
	t.Helper()
	f := newFixture(t)
	archive, err := txtar.ParseFile("testdata/first-release.txtar")
	f.must(err)
	for _, file := range archive.Files {
		if strings.HasPrefix(file.Name, ".git/hooks/") {
			f.script(file.Name, string(file.Data))
		} else {
			f.Write(file.Name, string(file.Data))
		}
	}
	return f, archive.Files
}

func TestDoctorBringsTheFirstReleaseUpToDate(t *testing.T) {
	f, files := newFirstReleaseFixture(t)
	if passed, _ := f.commit("VERDICT=2"); passed {
		t.Error("the old hook no longer refuses")
	}
	problems := f.problems(false)
	for _, want := range []string{"pre-commit hook of another version", "Claude Code hooks of another version", "OpenCode hooks of another version"} {
		f.wantIn(problems, want)
	}
	f.wantHealthy(true)
	f.wantClean()

	fresh := f.Worktree("fresh")
	for _, c := range clients() {
		if got, want := f.read(c.personalFile), f.read("../fresh/"+c.personalFile); c.name != "codex" && got != want {
			t.Errorf("%s is\n%s\nand not\n%s", c.personalFile, got, want)
		}
	}
	f.wantClean(fresh)
	// Codex goes on trusting a hook only while its command is the same.
	f.wantIn(f.read(".codex/hooks.json"), `"command": "command -v git-dibs >/dev/null && git-dibs hook codex || true"`)
	f.wantIn(f.read(".codex/hooks.json"), `"commandWindows"`)
	if passed, _ := f.commit(shortPath, "VERDICT=2"); passed {
		t.Error("the commit passed under a short PATH")
	}
	f.wantGone(files)
}

func TestWhatTheFirstReleaseInstalledIsStillOurs(t *testing.T) {
	f, files := newFirstReleaseFixture(t)
	for _, file := range files {
		if !strings.HasPrefix(file.Name, ".git/") && !f.installer().Owns(f.path(file.Name)) {
			t.Errorf("%s is taken for the user's", file.Name)
		}
	}
	f.wantGone(files)
}

func (f *fixture) wantGone(files []txtar.File) {
	f.t.Helper()
	f.removeAll()
	for _, file := range files {
		if exists(f.path(file.Name)) {
			f.t.Errorf("uninstalling left %s:\n%s", file.Name, f.read(file.Name))
		}
	}
}

func TestUpdatingKeepsWhatTheUserAdjusted(t *testing.T) {
	f, _ := newFirstReleaseFixture(t)
	const file = ".claude/settings.local.json"
	f.Write(file, strings.NewReplacer(`"timeout": 15`, `"timeout": 60`, "|Bash|", "|").Replace(f.read(file)))
	f.wantHealthy(true)
	for _, want := range []string{`"timeout": 60`, "NotebookEdit|mcp__dibs__", "CURSOR_PROJECT_DIR"} {
		f.wantIn(f.read(file), want)
	}
}

func TestATrackedFileIsUpdatedInThisWorktreeAlone(t *testing.T) {
	f, _ := newFirstReleaseFixture(t)
	f.Git("add", "--force", ".cursor/hooks.json")
	f.Commit("hooks")
	other := f.Worktree("other")
	f.wantIn(f.problems(false), "git tracks it, so commit the update")
	f.wantHealthy(true)
	if got := f.Git("status", "--porcelain") + other.Git("status", "--porcelain"); got != "M .cursor/hooks.json" {
		t.Errorf("git status: %q", got)
	}
}

func TestDoctorSaysHowToUpdateALineThatWasCopiedByHand(t *testing.T) {
	f, _ := newFirstReleaseFixture(t)
	const hook = ".git/hooks/pre-commit"
	copied := shebang + strings.Split(f.read(hook), "\n")[2] + "\n"
	f.script(hook, copied)
	f.wantIn(f.problems(true), hook+" does nothing in a program that lacks git-dibs on its PATH")
	f.script(hook, strings.Replace(copied, "(", "("+pathFallback, 1))
	f.wantHealthy(false)
	if passed, _ := f.commit(shortPath, "VERDICT=2"); passed {
		t.Error("the commit passed under a short PATH")
	}
}

func TestATeammatesWayToTheProgramIsNotOutdated(t *testing.T) {
	f := newFixture(t)
	for _, c := range clients() {
		content, err := c.hooks(binary{dir: "/npm"}, Team).add(nil)
		f.must(err)
		f.Write(c.teamFile, string(content))
	}
	f.Commit("hooks")
	f.wantHealthy(false)
}
