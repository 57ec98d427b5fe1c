package faults

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// inMounts runs a shell script in the repository with mounts of its own.
func inMounts(t *testing.T, repo *rig.Repo, script string) rig.Result {
	t.Helper()
	unshare := func(script string) rig.Result {
		cmd := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c", script)
		cmd.Dir, cmd.Env, cmd.Stdin = repo.Dir, repo.Env, editPayload(repo, "b.go")
		return rig.Run(cmd)
	}
	if result := unshare("mount -t tmpfs none " + t.TempDir()); result.Code != 0 {
		t.Skipf("cannot mount a file system here: %s", result)
	}
	return unshare(script)
}

func TestReadOnlyGitFolder(t *testing.T) {
	t.Parallel()
	repo := rig.New(t)
	repo.Must(0, "claim", "a.go", "--agent", "alice")
	repo.Must(0, "note", "hello", "--agent", "alice")
	repo.Git("gc", "--quiet")
	rig.Check(t, os.RemoveAll(filepath.Join(repo.Dir, ".git", "dibs")))
	for _, c := range []struct {
		command string
		code    int
		says    string
	}{
		{"check a.go", 2, "held by alice"},
		{"check b.go", 0, "free"},
		{"status", 0, "a.go"},
		{"log", 0, "a.go"},
		{"conflicts", 0, "No conflicts"},
		{"notes", 0, "stay unread"},
		{"claim b.go", 1, "MCP tools"},
		{"claim a.go --wait=1", 1, "MCP tools"},
		{"note hi", 1, "MCP tools"},
		{"hook claude || test $? != 2", 0, "read-only"},
	} {
		rig.Want(t, inMounts(t, repo, "mount --bind .git .git && mount -o remount,ro,bind .git && git dibs "+c.command), c.code, c.says)
	}
	repo.Must(0, "claim", "b.go", "--agent", "alice")
	rig.Want(t, inMounts(t, repo, "mount --bind .git .git && mount -o remount,ro,bind .git && git dibs hook claude"), 2, "alice")
}

func TestFullDisk(t *testing.T) {
	t.Parallel()
	repo := rig.New(t)
	result := inMounts(t, repo, `
		mv .git ../saved && mkdir .git && mount -t tmpfs -o size=2m none .git && cp -a ../saved/. .git || exit
		git dibs claim a.go --agent alice >/dev/null
		cat /dev/zero >.git/filler 2>/dev/null
		git dibs claim b.go --agent bob; echo "claim $?"
		git dibs check a.go --agent bob >/dev/null; echo "check $?"
		git dibs hook claude >/dev/null 2>&1; test $? != 2; echo "hook $?"
		git fsck --strict --no-dangling --no-progress; echo "fsck $?"
		rm .git/filler
		git dibs claim b.go --agent bob >/dev/null; echo "claim $?"`)
	if result.Stdout != "claim 1\ncheck 2\nhook 0\nfsck 0\nclaim 0\n" || !strings.Contains(result.Stderr, "no space left") {
		t.Error(result)
	}
}

func TestFullDiskIsFreedOfOldVersions(t *testing.T) {
	t.Parallel()
	result := inMounts(t, rig.New(t), `
		mv .git ../saved && mkdir .git && mount -t tmpfs -o size=2m none .git && cp -a ../saved/. .git || exit
		for i in 1 2 3 4 5 6 7 8; do git dibs claim $i.go --agent alice >/dev/null; done
		touch -d '1 minute ago' .git/dibs/blobs/* .git/dibs/spent/*
		cat /dev/zero >.git/filler 2>/dev/null
		git dibs claim b.go --agent bob && git fsck --strict --no-dangling --no-progress`)
	rig.Want(t, result, 0, "granted")
}
