package t

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// TestRefStorage runs testdata/refstorage with the refs outside the git folder.
func TestRefStorage(t *testing.T) {
	t.Parallel()
	for _, variable := range []string{"GIT_REFERENCE_BACKEND", "GIT_REF_STORAGE_FORMAT"} {
		t.Run(variable, func(t *testing.T) {
			t.Parallel()
			r := gittest.New(t, "--ref-format=reftable") // which chooses the newer git
			probe := r.Command("rev-parse", "--show-ref-format")
			if probe.Env = append(probe.Env, variable+"=files"); strings.TrimSpace(rig.Run(probe).Stdout) != "files" {
				t.Skipf("%s does not know %s", r.Git("version"), variable)
			}
			runScripts(t, "testdata/refstorage", rig.Wrap(t, r).Env, func(git gitFunc, work string) (string, []string) {
				store := filepath.Join(work, "store")
				rig.Check(t, os.Mkdir(store, 0o777))
				git(filepath.Join(work, "remote.git"), "init", "-q", "--bare")
				return filepath.Join(work, "repo"), []string{"VARIABLE=" + variable, variable + "=files://" + store}
			})
		})
	}
}
