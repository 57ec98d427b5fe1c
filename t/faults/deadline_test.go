package faults

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestACommitCheckThatDoesNotFinishSaysSo(t *testing.T) {
	if !rig.Long() || runtime.GOOS == "windows" {
		t.Skip("it takes 12 seconds and a shell, so needs DIBS_TEST_LONG and Unix")
	}
	t.Parallel()
	repo, bin := rig.New(t), t.TempDir()
	sleep, err := exec.LookPath("sleep")
	rig.Check(t, err)
	rig.Check(t, os.WriteFile(filepath.Join(bin, "git"), []byte("#!/bin/sh\nexec '"+sleep+"' 60\n"), 0o777))
	hook := repo.Dibs("hook", "pre-commit")
	hook.Env = append(hook.Env, "PATH="+bin, "DIBS_HOOK_TIMEOUT=2s")
	rig.Want(t, rig.Run(hook), 0, "not checked: the hook ran out of time")
	rig.Want(t, rig.Run(repo.Dibs("doctor")), 1, "the pre-commit hook failed")
}
