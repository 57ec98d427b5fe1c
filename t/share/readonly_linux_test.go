package share

import (
	"os/exec"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// A sandbox may mount .git read-only, and then nothing can be fetched.
func TestReadOnlyCloneUsesItsCopy(t *testing.T) {
	t.Parallel()
	_, a, b := pair(t)
	a.Must(0, "claim", "src", "--agent", "alice")
	b.Must(0, "sync")
	sandboxed := func(command string) rig.Result {
		cmd := exec.Command("unshare", "--user", "--map-root-user", "--mount", "sh", "-c",
			"mount --bind .git .git && mount -o remount,ro,bind .git && "+command)
		cmd.Dir, cmd.Env = b.Dir, b.Env
		return rig.Run(cmd)
	}
	if result := sandboxed("true"); result.Code != 0 {
		t.Skipf("cannot make a private mount: %s", result)
	}
	rig.Want(t, sandboxed("git dibs check src/a.go"), 2, " old: ")
	rig.Want(t, sandboxed("git dibs check docs"), 0, "free")
	rig.Want(t, sandboxed("git dibs status"), 0, "alice")
	rig.Want(t, sandboxed("git dibs claim docs"), 1, "read-only")
}
