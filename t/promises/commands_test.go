package promises

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestCommandsAndFlags(t *testing.T) {
	t.Parallel()
	repo := rig.New(t)
	var lines []string
	for _, command := range regexp.MustCompile(`(?m)^  ([a-z-]+(?: [a-z-]+)?) +[A-Z]`).FindAllStringSubmatch(repo.Must(0, "help"), -1) {
		help := repo.Must(0, append(strings.Fields(command[1]), "-h")...)
		for _, flag := range regexp.MustCompile(`(?m)^ {2,6}(?:(-\w), )?(--[a-z-]+)`).FindAllStringSubmatch(help, -1) {
			lines = append(lines, command[1]+" "+flag[2])
			if flag[1] != "" {
				lines = append(lines, command[1]+" "+flag[1])
			}
		}
	}
	keep(t, "commands.txt", lines)
}

// TestJSON promises the exit code of each command in one story, and the path
// and type of each field that it prints.
func TestJSON(t *testing.T) {
	t.Parallel()
	alice := rig.New(t)
	alice.Write("a.go", "one\n")
	alice.Commit("a")
	bob := alice.Worktree("bob")
	alice.Write("a.go", "alice\n")
	bob.Write("a.go", "bob\n")

	var lines []string
	index := regexp.MustCompile(`\[\d+\]|\.[0-9a-f]{16}`) // or a lease's id
	run := func(name string, repo *rig.Repo, args ...string) {
		result := rig.Run(repo.Dibs(append(args, "--json")...))
		lines = append(lines, fmt.Sprintf("%s: exit %d", name, result.Code))
		lines = append(lines, flatten(t, name+": $", []byte(result.Stdout), func(path, value string) string {
			kind := map[byte]string{'"': "string", 't': "bool", 'f': "bool", 'n': "null", '[': "[]"}[value[0]]
			if kind == "" {
				kind = "number"
			}
			return index.ReplaceAllString(path, "[]") + " " + kind
		})...)
	}
	run("list, empty", alice, "list")
	run("lesson add", alice, "lesson", "add", "Mind the clock", "--body", "It skews.", "--tags", "time", "--paths", "a.go")
	run("lesson list", alice, "lesson", "list")
	run("lesson show", alice, "lesson", "show", "mind")
	run("lesson search", alice, "lesson", "search", "clock")
	run("claim", alice, "claim", "a.go", "-m", "why")
	run("claim, denied", bob, "claim", "a.go")
	run("check, free", alice, "check", "b.go")
	run("check, held", bob, "check", "a.go")
	run("renew", alice, "renew")
	run("note", bob, "note", "hello", "--to", "main")
	run("notes", alice, "notes")
	run("conflicts", alice, "conflicts")
	run("whoami", alice, "whoami")
	run("version", alice, "version")

	waiter := bob.Dibs("claim", "a.go", "--wait=1m", "--agent", "carol")
	rig.Check(t, waiter.Start())
	rig.Eventually(t, "carol queues", func() bool { return len(rig.JSON[board.Status](alice, "status").Waiting) > 0 })
	run("status", alice, "status")
	run("why", alice, "why", "a.go")
	run("rivals", alice, "rivals", "main", bob.Dir)
	run("rivals --off", alice, "rivals", "--off")
	run("release", bob, "release", "a.go", "--force")
	rig.Check(t, waiter.Wait())
	run("renew, lost", alice, "renew")

	bob.Write("b.go", "bob\n")
	bob.Git("add", "a.go", "b.go")
	run("hook pre-commit", bob, "hook", "pre-commit")
	bob.Commit("both")
	bob.Must(0, "hook", "post-commit")
	run("conformance", alice, "conformance")
	registry := filepath.Join(t.TempDir(), "registry.jsonl")
	rig.Check(t, os.WriteFile(registry, []byte(alice.Must(0, "export")), 0o666))
	run("import", rig.New(t), "import", registry)
	run("release --to", bob, "release", "--to", "bob", "--agent", "carol")
	run("list", alice, "list", "--all")
	run("reset", alice, "reset", "--yes")
	run("log", alice, "log", "-n", "100")

	remote := t.TempDir()
	alice.Git("init", "--quiet", "--bare", remote)
	alice.Git("remote", "add", "origin", remote)
	run("share", alice, "share", "origin")
	run("sync", alice, "sync")
	landingStory(t, run)
	keep(t, "json.txt", lines)
}

// landingStory has two branches that pass apart and fail together, and land one.
func landingStory(t *testing.T, run func(name string, repo *rig.Repo, args ...string)) {
	trunk := rig.New(t)
	trunk.Write("db/1_users.sql", "users\n")
	trunk.Commit("users")
	trunk.Git("config", "dibs.verify", "ls db && test $(ls db | wc -l) -lt 3")
	ann, bob := trunk.Worktree("ann"), trunk.Worktree("bob")
	ann.Write("db/2_orders.sql", "orders\n")
	ann.Commit("orders")
	bob.Write("db/2_invoices.sql", "invoices\n")
	bob.Commit("invoices")
	run("conflicts, a risk", ann, "conflicts")
	run("verify", ann, "verify")
	run("verify, failed", ann, "verify", "bob")
	run("status, failed", ann, "status")
	ann.Write("draft.txt", "draft\n")
	run("land", ann, "land")
	run("land, refused", bob, "land")
	run("log, landed", ann, "log")
	run("prune, kept", trunk, "prune", "--dry-run")
	rig.Check(t, os.Remove(filepath.Join(ann.Dir, "draft.txt")))
	run("prune", trunk, "prune", "--yes")

	bob.Write("draft.txt", "draft\n")
	hook := bob.Dibs("hook", "claude")
	hook.Stdin = strings.NewReader(`{"hook_event_name": "PostToolUse", "session_id": "one", "tool_name": "Write", "tool_input": {"file_path": "draft.txt"}}`)
	rig.Want(t, rig.Run(hook), 0, "")
	run("recover, list", bob, "recover")
	run("why, saved", bob, "why", "draft.txt")
	bob.Write("draft.txt", "spoiled\n")
	run("recover", bob, "recover", "draft.txt")
}
