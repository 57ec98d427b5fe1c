//go:build linux

package clients

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// The scripted agents here know nothing of dibs, and never call it.
func TestGuard(t *testing.T) {
	forEachClient(t, func(t *testing.T, w *world) {
		w.dibs("init", "--all")
		if status := w.repo.Git("status", "--porcelain"); status != "" {
			t.Errorf("set-up shows in git status:\n%s", status)
		}
		w.dibs("claim", "--agent", "bob", "-m", "rewording", "held.txt")

		first := w.start(w.repo)
		w.wantIn(first.edit("held.txt", "one", "two"), "bob", "rewording")
		w.wantIn(first.shell("sed -i s/one/two/ held.txt"), "bob")
		w.wantFile(w.repo, "held.txt", "one")
		first.edit("free.txt", "one", "two")
		w.wantFile(w.repo, "free.txt", "two")

		second := w.start(w.repo)
		w.wantIn(second.edit("free.txt", "two", "three"), "held by "+w.holder("free.txt"))
		w.wantFile(w.repo, "free.txt", "two")

		w.wantCommitted(first.shell("git commit -m second free.txt"), "free.txt")
		w.repo.Write("held.txt", "written by a formatter\n")
		w.wantCommitted(first.shell("git commit -a -m third"), "free.txt")
		first.finish()
		second.edit("free.txt", "two", "three")
		w.wantFile(w.repo, "free.txt", "three")
		second.finish()
		w.dibs("doctor")
	})
}

func TestGuardInAWorktreeAddedLater(t *testing.T) {
	forEachClient(t, func(_ *testing.T, w *world) {
		w.dibs("init", "--all")
		w.dibs("claim", "--agent", "bob", "held.txt")
		later := w.repo.Worktree("later")

		s := w.start(later)
		w.wantIn(s.edit("held.txt", "one", "two"), "bob")
		w.wantFile(later, "held.txt", "one")
		s.finish()
	})
}

func TestWorkGoesOnWithoutTheBinary(t *testing.T) {
	complaint := regexp.MustCompile(`(?i)\b(not found|ENOENT|EPIPE|fail|MCP)`)
	ownTimings := regexp.MustCompile(`\[STARTUP\].*`) // of which Gemini CLI complains now and then
	long := strings.Repeat("x", 70_000)               // more than a pipe holds, and no one reads it
	forEachClient(t, func(t *testing.T, w *world) {
		w.dibs("init", "--all", "--team")
		w.repo.Commit("set up dibs")
		w.dibs("claim", "--agent", "bob", "held.txt")
		teammate := filepath.Join(t.TempDir(), "clone")
		w.repo.Git("clone", "--quiet", "-c", "user.name=Test", "-c", "user.email=test@example.com", ".", teammate)
		rig.Check(w.t, os.Remove(filepath.Join(w.bin, "git-dibs")))

		// First for someone who has uninstalled it, then for one who never had it.
		for _, dir := range []string{w.repo.Dir, teammate} {
			w.repo = w.repo.At(dir)
			s := w.start(w.repo)
			told := s.edit("held.txt", "one", long)
			w.wantFile(w.repo, "held.txt", long)
			w.wantCommitted(s.shell("git commit -m second held.txt"), "held.txt")
			s.finish()
			if told += ownTimings.ReplaceAllString(s.output(), ""); dir == teammate && complaint.MatchString(told) {
				t.Errorf("the committed hooks were not silent: %s", strings.ReplaceAll(told, long, ""))
			}
		}
	})
}

// The team's files cannot name this machine's binary, and must still find it
// behind npm's launcher. A shell command and OpenCode's plugin each have their way.
func TestTeamHooksGoPastALauncher(t *testing.T) {
	t.Parallel()
	for _, c := range []client{codex(), opencode()} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t, c)
			w.dibs("claim", "--agent", "bob", "held.txt")
			launcher := filepath.Join(w.bin, "git-dibs")
			rig.Check(w.t, os.Remove(launcher))
			rig.Check(w.t, os.WriteFile(launcher, []byte("#!/bin/sh\n[ \"$1\" = init ] && exec "+os.Getenv(binaryVariable)+" \"$@\"\n"), 0o755))
			w.dibs("init", "--all", "--team")

			s := w.start(w.repo)
			w.wantIn(s.edit("held.txt", "one", "two"), "bob")
			w.wantFile(w.repo, "held.txt", "one")
			s.finish()
		})
	}
}

// Copilot CLI runs Claude Code's hooks as well as its own.
func TestCopilotIsOneAgentUnderTwoSetsOfHooks(t *testing.T) {
	t.Parallel()
	w := newWorld(t, copilot())
	w.dibs("hook", "install", "claude", "copilot")
	w.dibs("claim", "--agent", "bob", "held.txt")
	s := w.start(w.repo)
	w.wantIn(s.edit("held.txt", "one", "two"), "bob")
	w.wantFile(w.repo, "held.txt", "one")
	s.edit("free.txt", "one", "two")
	s.edit("free.txt", "two", "three")
	w.wantFile(w.repo, "free.txt", "three")
	s.finish()
}

// Codex's own fingerprints are the measure of the doctor's.
func TestDoctorKnowsWhatCodexTrusts(t *testing.T) {
	t.Parallel()
	w := newWorld(t, codex())
	complaint := func() string {
		out, _ := w.command(w.repo.Dir, "git-dibs", "doctor").CombinedOutput()
		return string(out)
	}
	w.dibs("init", "--all")
	w.wantIn(complaint(), "Codex skips the dibs hooks")
	w.trustInCodex(w.repo.Dir)
	w.dibs("doctor")

	hooks, err := os.ReadFile(filepath.Join(w.repo.Dir, ".codex/hooks.json"))
	rig.Check(w.t, err)
	w.repo.Write(".codex/hooks.json", strings.Replace(string(hooks), `"timeout": 15`, `"timeout": 20`, 1))
	w.wantIn(complaint(), "not trusted as they now stand: PreToolUse")
}
