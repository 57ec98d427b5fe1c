package faults

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// These are the limits past which work goes ahead, and something is left out.

func turnEnd() io.Reader { return strings.NewReader(`{"session_id":"s","hook_event_name":"Stop"}`) }

func TestACommandThatIsTooBigIsCheckedInPart(t *testing.T) {
	t.Parallel()
	repo := rig.New(t)
	for _, file := range rig.Numbered(1001, "big/%d.go") {
		repo.Write(file, "")
	}
	repo.Write("p.diff", "")
	rig.Check(t, os.Truncate(filepath.Join(repo.Dir, "p.diff"), 16<<20+1))
	for _, c := range []struct{ tool, command string }{
		{"Bash", "rm {1..99999999}"},
		{"Bash", "cp -r big new"},
		{"Bash", "git apply p.diff"},
		{"Bash", strings.Repeat("eval ", 9) + "rm b"},
		{"PowerShell", strings.Repeat("(", 65) + "rm b" + strings.Repeat(")", 65)},
	} {
		payload := fmt.Sprintf(`{"session_id":"s","tool_name":%q,"tool_input":{"command":%q}}`, c.tool, c.command)
		rig.Want(t, capped(repo, strings.NewReader(payload), "hook", "claude"), 0, "only part of this command was checked")
	}
	repo.Env = append(repo.Env, "DIBS_HOOK_TIMEOUT=1ns")
	rig.Want(t, capped(repo, editPayload(repo, "a.go"), "hook", "claude"), 0, "ran out of time")
}

func TestOnlyTheFirstChangesOfManyNameTheirLines(t *testing.T) {
	t.Parallel()
	repo, files := rig.New(t), rig.Numbered(1001, "%d.go")
	for _, file := range files {
		repo.Write(file, "old\n")
	}
	repo.Commit("files")
	other := repo.Worktree("other")
	for _, file := range files {
		other.Write(file, "new\n")
	}
	var report board.Report
	rig.Check(t, json.Unmarshal([]byte(capped(repo, nil, "check", ".", "--json").Stdout), &report))
	if u := report.Unmerged; len(u) != 1001 || u[999].Lines != "1" || u[1000].Lines != "changed" {
		t.Errorf("got %d changes, the last of them %v", len(u), u[max(0, len(u)-2):])
	}
}

func TestAHugeFileIsNotSaved(t *testing.T) {
	t.Parallel()
	repo := rig.New(t)
	rig.Want(t, edit(repo, "small.go"), 0, "")
	repo.Write("small.go", "package small\n")
	repo.Write("huge.bin", "")
	rig.Check(t, os.Truncate(filepath.Join(repo.Dir, "huge.bin"), 10<<20+1))
	rig.Want(t, capped(repo, turnEnd(), "hook", "claude"), 0, "")
	rig.Want(t, capped(repo, nil, "recover"), 0, "10 MiB")
}

func TestOneCopyHasLimitedRoom(t *testing.T) {
	if !rig.Long() {
		t.Skip("it writes 260 MiB: set DIBS_TEST_LONG")
	}
	repo := rig.New(t)
	rig.Want(t, edit(repo, "small.go"), 0, "")
	for _, file := range rig.Numbered(14, "%d.bin") {
		repo.Write(file, file+strings.Repeat("x", 10_000_000))
	}
	rig.Want(t, capped(repo, turnEnd(), "hook", "claude"), 0, "")
	rig.Want(t, capped(repo, nil, "recover"), 0, "too much at once")
}

func TestOnlyTheFirstFilesOfManyArePublished(t *testing.T) {
	t.Parallel()
	repo := rig.New(t)
	repo.Git("clone", "--quiet", "--bare", ".", "../remote.git")
	repo.Git("remote", "add", "origin", "../remote.git")
	repo.Git("fetch", "--quiet", "origin")
	repo.Must(0, "share", "origin")
	repo.Git("config", "dibs.save", "off")
	repo.Git("switch", "--quiet", "--create", "work")
	for _, file := range rig.Numbered(1001, "%04d.go") {
		repo.Write(file, "new\n")
	}
	rig.Want(t, capped(repo, nil, "claim", "."), 0, "granted")
	rig.Want(t, capped(repo, nil, "release"), 0, "released")
	if shared := repo.Git("-C", "../remote.git", "cat-file", "-p", "refs/dibs/shared:leases"); !strings.Contains(shared, "0999.go") || strings.Contains(shared, "1000.go") {
		t.Errorf("the remote should know of 1,000 files: %.500s", shared)
	}
}
