package systems

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// held returns a repository in which bob holds src/a.go.
func held(t *testing.T) *rig.Repo {
	t.Helper()
	r := rig.New(t)
	r.Write("src/a.go", "one\n")
	r.Write("src/b.go", "one\n")
	r.Commit("add")
	r.Must(0, "claim", "src/a.go", "--agent", "bob")
	return r
}

// beforeTool runs Claude Code's hook for a session that is in cwd, and a tool with one argument.
func beforeTool(t *testing.T, r *rig.Repo, cwd, tool, argument string) rig.Result {
	t.Helper()
	payload, err := json.Marshal(struct {
		Session string            `json:"session_id"`
		Cwd     string            `json:"cwd"`
		Tool    string            `json:"tool_name"`
		Input   map[string]string `json:"tool_input"`
	}{"one", cwd, tool, map[string]string{"file_path": argument, "command": argument}})
	rig.Check(t, err)
	cmd := r.Dibs("hook", "claude")
	cmd.Stdin = bytes.NewReader(payload)
	return rig.Run(cmd)
}

func TestFromInitToUninstall(t *testing.T) {
	r := held(t)
	r.Must(0, "init", "--all")
	rig.Want(t, rig.Run(r.Command("dibs", "claim", filepath.Join("src", "*.go"))), 2, "bob")
	rig.Want(t, beforeTool(t, r, r.Dir, "Edit", filepath.Join(r.Dir, "src", "a.go")), 2, "bob")
	rig.Want(t, beforeTool(t, r, r.Dir, "PowerShell", `Remove-Item src\a.go`), 2, "bob")

	r.Write("src/a.go", "two\n")
	rig.Want(t, rig.Run(r.Command("commit", "-am", "change")), 1, "bob")
	r.Must(0, "release", "src/a.go", "--agent", "bob")
	r.Git("commit", "-am", "change")

	ann, cy := r.Worktree("ann"), r.Worktree("cy")
	ann.Write("src/b.go", "ann\n")
	ann.Git("commit", "-am", "ann")
	cy.Write("src/b.go", "cy\n")
	rig.Want(t, rig.Run(cy.Dibs("conflicts")), 2, "src/b.go")
	r.Git("config", "dibs.verify", "git grep -q ann")
	rig.Want(t, rig.Run(ann.Dibs("land")), 0, "landed: ann")
	if text, err := os.ReadFile(filepath.Join(r.Dir, "src", "b.go")); string(text) != "ann\n" {
		t.Errorf("trunk's checkout has %q, %v", text, err)
	}

	r.Must(0, "uninstall", "--yes")
	if left := r.Git("for-each-ref", "refs/dibs") + r.Git("status", "--porcelain", "--ignored"); left != "" {
		t.Errorf("uninstall left %s", left)
	}
	r.Fsck()
}

func TestTwoClonesShare(t *testing.T) {
	r := held(t)
	r.Git("clone", "--quiet", "--bare", ".", "../remote.git")
	r.Git("clone", "--quiet", "../remote.git", "../other")
	r.Git("remote", "add", "origin", "../remote.git")
	r.Must(0, "share", "origin")
	other := r.At("../other")
	other.Must(0, "share", "origin")
	rig.Want(t, rig.Run(other.Dibs("claim", "src")), 2, "bob")
}

func TestDoctorMendsADamagedRefAndKeepsTheLeases(t *testing.T) {
	r := held(t)
	r.Write(".git/refs/dibs/leases", "garbage\n")
	rig.Want(t, rig.Run(r.Dibs("doctor", "--fix")), 0, "fixed: ")
	rig.Want(t, rig.Run(r.Dibs("list")), 0, "bob")
	r.Fsck()
}

// wantSameRoot tries every way of naming a file, with root as another spelling of r's.
func wantSameRoot(t *testing.T, r *rig.Repo, root string) {
	t.Helper()
	file := root + "/src/a.go"
	if strings.Contains(root, `\`) {
		file = filepath.FromSlash(file)
	}
	for how, result := range map[string]rig.Result{
		"edit":         beforeTool(t, r, r.Dir, "Edit", file),
		"edit from":    beforeTool(t, r, root, "Edit", filepath.Join(r.Dir, "src", "a.go")),
		"edit in":      beforeTool(t, r, root, "Edit", "src/a.go"),
		"rm":           beforeTool(t, r, r.Dir, "Bash", "rm '"+file+"'"),
		"cd and write": beforeTool(t, r, r.Dir, "Bash", "cd '"+root+"' && echo > src/a.go"),
		"claim":        rig.Run(r.Dibs("claim", file)),
	} {
		if result.Code != 2 || !strings.Contains(result.Stdout+result.Stderr, "bob") {
			t.Errorf("%s, by %s: %s", how, root, result)
		}
	}
	rig.Want(t, beforeTool(t, r, r.Dir, "Write", strings.Replace(file, "a.go", "new.go", 1)), 0, "")
	rig.Want(t, rig.Run(r.Dibs("list")), 0, " src/new.go")
}

func TestTheRootInAnotherLetterCase(t *testing.T) {
	r := held(t)
	root := filepath.Join(filepath.Dir(r.Dir), "REPO")
	if _, err := os.Stat(root); err != nil {
		t.Skip("this file system tells letter case apart")
	}
	wantSameRoot(t, r, root)
}
