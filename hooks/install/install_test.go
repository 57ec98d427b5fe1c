package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestPersonalSetUpReachesEveryWorktreeUnseen(t *testing.T) {
	f := newFixture(t)
	earlier := f.Worktree("earlier")
	restored := f.unchanged(earlier.Dir)
	f.setUp(Personal)
	f.must(os.RemoveAll(f.path(".git/dibs")))
	later := f.Worktree("later")

	for _, root := range []string{f.Dir, earlier.Dir, later.Dir} {
		for _, c := range clients() {
			if !contains(filepath.Join(root, c.personalFile), c.hooks(binary{}, Personal)) || !contains(filepath.Join(root, c.serverFile), c.server(binary{})) {
				t.Errorf("%s is not set up in %s", c.name, root)
			}
		}
	}
	f.wantClean(earlier, later)
	f.wantHealthy(false)
	if again := f.setUp(Personal); len(again.Changes) > 0 {
		t.Errorf("a second set-up made changes: %v", again.Changes)
	}
	f.Git("worktree", "remove", later.Dir)
	f.removeAll()
	restored()
}

func TestUninstallGivesBackTheSameBytes(t *testing.T) {
	for name, content := range map[string]string{
		"empty":            "",
		"bare object":      "{}",
		"empty containers": "{\n  \"hooks\": {\"PreToolUse\": [ ]},\n  \"mcpServers\": {}\n}\n",
		"windows":          "\ufeff{\r\n\t\"z\": 1, // mine\r\n\t\"a\": [2,],\r\n}",
		"own version":      "{\"version\": 1}\n",
		"own server":       `{"mcpServers":{"dibs":{"command":"git","args":["dibs","mcp"]}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			for _, file := range []string{".claude/settings.json", ".claude/settings.local.json", ".gemini/settings.json", ".cursor/hooks.json", ".mcp.json"} {
				f.Write(file, content)
			}
			f.must(os.Chmod(f.path(".mcp.json"), 0o600))
			f.must(os.Mkdir(f.path(".github"), 0o755))
			f.Write(".codex/config.toml", "\ufeffmodel = \"x\"\r\n[tui]\r\na = 1")
			f.Write("CLAUDE.md", "# Rules")
			f.must(os.Symlink("CLAUDE.md", f.path("AGENTS.md")))
			f.must(os.RemoveAll(f.path(".git/info")))
			restored := f.unchanged()

			f.setUp(Personal)
			f.wantIn(f.read(".gemini/settings.json"), "git-dibs hook gemini")
			f.setUp(Team)
			f.wantIn(f.read("CLAUDE.md"), "git dibs claim")
			f.removeAll()
			restored()
		})
	}
}

func TestLaterEditsSurviveUninstall(t *testing.T) {
	f := newFixture(t)
	f.Write(".claude/settings.json", "{ }")
	f.Write(".gitignore", ".claude\n")
	f.wantIn(strings.Join(f.install(Team, "claude").Todo, "\n"), "git add --force .claude/settings.json")
	f.Write(".claude/settings.json", strings.Replace(f.read(".claude/settings.json"), "{\n", "{\n  \"model\": \"opus\",\n", 1))
	f.removeAll()
	if got, want := f.read(".claude/settings.json"), "{\n  \"model\": \"opus\"\n}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTeamFilesShowAndMergeIntoOtherWorktrees(t *testing.T) {
	f := newFixture(t)
	other := f.Worktree("other")
	f.setUp(Personal)
	f.setUp(Team)
	f.install(Personal, "gemini") // must not hide what is waiting to be committed
	f.Commit("set up dibs")
	want := []string{".claude/settings.json", ".codex/hooks.json", ".cursor/hooks.json", ".gemini/settings.json", ".github/hooks/dibs.json", ".opencode/plugins/dibs.js", ".pi/extensions/dibs.js", ".qwen/settings.json", "AGENTS.md", "a.txt"}
	if got := strings.Fields(f.Git("ls-files")); !slices.Equal(got, want) {
		t.Errorf("committed %q, want %q", got, want)
	}
	if strings.Contains(f.read(".gemini/settings.json"), "mcpServers") {
		t.Error("a teammate without the binary would see a broken MCP server")
	}
	other.Git("merge", "--ff-only", "main")
	f.wantClean(other)
	f.wantHealthy(false)

	f.removeAll()
	if status := other.Git("status", "--porcelain"); status != "" {
		t.Errorf("uninstalling dirtied another worktree:\n%s", status)
	}
}

func TestPersonalSetUpChangesOnlyTheTrackedFileThatItMust(t *testing.T) {
	f := newFixture(t)
	for _, file := range []string{".claude/settings.json", ".gemini/settings.json", ".mcp.json", "opencode.json"} {
		f.Write(file, "{\n  \"team\": true\n}\n")
	}
	f.Commit("settings")
	other := f.Worktree("other")
	todo := strings.Join(f.setUp(Personal).Todo, "\n")
	if got := f.Git("status", "--porcelain") + other.Git("status", "--porcelain"); got != "M .gemini/settings.json" {
		t.Errorf("git status: %q", got)
	}
	f.wantIn(todo, "claude mcp add dibs")
	f.wantIn(todo, ".gemini/settings.json, which git tracks: commit it")
	f.wantIn(f.problems(true), "Gemini CLI has no dibs hooks in "+other.Dir)
	f.removeAll()
	f.wantClean(other)
}

func TestBadFilesAreLeftAloneAndTheRestGoesOn(t *testing.T) {
	f := newFixture(t)
	outside := t.TempDir()
	f.Write(".claude/settings.local.json", "{\n  \"a\": 1\n  \"b\": 2\n}\n")
	f.Write(".gemini/settings.json", "{\n\n  \"hooks\": []\n}\n")
	f.Write(".codex/config.toml", "a = 1\nb = \n")
	f.Write(".opencode/plugins/dibs.js", "// mine\n")
	f.Write("AGENTS.md", "\xff\xfe#\x00")
	f.must(os.Symlink(outside, f.path(".cursor")))
	restored := f.unchanged(outside)

	in := f.installer()
	problems := in.Install(t.Context(), Personal, Targets()...).Error() + in.RegisterServer(t.Context(), "codex").Error() + in.AddAgentsBlock().Error()
	for _, want := range []string{
		".claude/settings.local.json was left alone: line 3",
		".gemini/settings.json was left alone: line 3",
		".codex/config.toml was left alone: line 2",
		".opencode/plugins/dibs.js was left alone",
		".cursor/hooks.json was left alone: it leads outside the repository",
		"AGENTS.md was left alone: it is not UTF-8",
	} {
		f.wantIn(problems, want)
	}
	f.wantIn(f.read(".github/hooks/dibs.json"), "git-dibs hook copilot --event preToolUse")
	f.wantIn(f.problems(false), ".claude/settings.local.json: line 3")
	f.removeAll()
	restored()
}

func TestClientsThatShareAServerFileKeepIt(t *testing.T) {
	f := newFixture(t)
	f.setUp(Personal)
	f.must(f.installer().Uninstall(t.Context(), "claude"))
	f.wantIn(f.read(".mcp.json"), `"dibs"`)
	f.wantClean()
	f.must(f.installer().Uninstall(t.Context(), "copilot"))
	if exists(f.path(".mcp.json")) {
		t.Error(".mcp.json outlived its last client")
	}
}

func TestBareRepositoryPassesItsSetUpToWorktrees(t *testing.T) {
	f := newFixture(t)
	bare := filepath.Join(t.TempDir(), "bare.git")
	f.Git("clone", "--quiet", "--bare", ".", bare)
	f.Repo = f.At(bare)
	f.setUp(Personal)
	w := f.Worktree("w")
	if !exists(filepath.Join(w.Dir, ".claude/settings.local.json")) || w.Git("status", "--porcelain") != "" {
		t.Error("the first worktree was not set up out of sight")
	}
}

// npm puts a launcher on PATH that starts Node.
func TestHooksGoPastALauncher(t *testing.T) {
	for _, scope := range []Scope{Personal, Team} {
		t.Run("", func(t *testing.T) {
			f := newFixture(t)
			f.script("npm/git-dibs", "#!/bin/sh\necho launcher\n")
			f.Env = append(f.Env, "PATH="+f.path("npm")+":/usr/bin:/bin")
			restored := f.unchanged()
			f.install(scope, GitHooks, "claude")

			c, _ := clientNamed("claude")
			settings := f.read(map[Scope]string{Personal: c.personalFile, Team: c.teamFile}[scope])
			if scope == Team && strings.Contains(settings, filepath.Dir(f.executable)) {
				t.Error("a file to commit holds this machine's path")
			}
			d, err := parseJSON([]byte(settings))
			f.must(err)
			cmd := exec.Command("/bin/sh", "-c", stringOf(d.root.Find("/hooks/PreToolUse/0/hooks/0/command")))
			cmd.Dir, cmd.Env = f.Dir, f.Env
			f.must(cmd.Run())
			f.commit()
			if got := f.calls(); got != "claude pre-commit post-commit" {
				t.Errorf("the native program ran for %q", got)
			}
			f.removeAll()
			restored()
		})
	}
}

func TestDoctorFindsAndMendsWhatWasLost(t *testing.T) {
	f := newFixture(t)
	f.setUp(Personal)
	f.Git("clean", "-fdxq")
	f.script(".git/hooks/pre-commit", "#!/bin/sh\n# git-dibs hook pre-commit\n")
	f.must(os.Remove(f.path(".git/hooks/post-checkout")))
	problems := f.problems(false)
	for _, want := range []string{"the pre-commit hook", "new worktrees are not set up", "OpenCode has no dibs hooks", "Codex has no dibs MCP server"} {
		f.wantIn(problems, want)
	}
	f.wantHealthy(true)
	f.wantClean()

	f.Write(".claude/settings.json", `{"disableAllHooks": true}`)
	f.must(os.Remove(f.executable))
	f.wantIn(f.problems(true), "turns all hooks off")
	f.wantIn(f.problems(true), "not on PATH")
}

func TestDoctorFollowsABinaryThatMoved(t *testing.T) {
	f := newFixture(t)
	f.Env = append(f.Env, "PATH=/usr/bin:/bin")
	f.setUp(Personal)
	old := f.executable
	f.executable = filepath.Join(t.TempDir(), program)
	f.must(os.Rename(old, f.executable))
	f.wantIn(f.problems(false), "which is gone")
	f.wantHealthy(true)
	for _, file := range []string{".git/hooks/pre-commit", ".git/hooks/post-checkout", ".gemini/settings.json", ".codex/config.toml", ".opencode/plugins/dibs.js"} {
		if content := f.read(file); strings.Contains(content, filepath.Dir(old)) || !strings.Contains(content, filepath.Dir(f.executable)) {
			t.Errorf("%s does not lead to the new place:\n%s", file, content)
		}
	}
}

func TestAPersonalFileReturnsAfterABranchThatTrackedIt(t *testing.T) {
	f := newFixture(t)
	f.Git("switch", "--quiet", "--create", "themed")
	f.Write(".gemini/settings.json", `{"theme": "dark"}`)
	f.Commit("theme")
	f.Git("switch", "--quiet", "main")
	f.setUp(Personal)
	f.Git("switch", "--quiet", "themed")
	f.wantClean()
	f.Git("switch", "--quiet", "main")
	f.wantHealthy(false)
}
