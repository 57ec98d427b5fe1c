package install

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// The image's entry point needs no container to be tried, only root.
func TestEntryPointLeavesTheOwnersFiles(t *testing.T) {
	u := newUser(t)
	if os.Geteuid() != 0 {
		t.Skip("only root can act as another user")
	}
	u.unpack()
	// The test's folder is closed to other users.
	u.run(`chmod a+x "$1" && chown -R 4321:4322 .`, filepath.Dir(t.TempDir()))
	u.Env = append(u.Env, "ROOT="+rig.Root())
	u.expect(`sh "$ROOT/cmd/internal/release/entrypoint.sh" claim src`, 0, "granted")
	if strays := u.run("find . ! -user 4321 -o ! -group 4322"); strays != "" {
		t.Errorf("not the owner's:\n%s", strays)
	}
}
