package t

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// TestJujutsu runs testdata/jujutsu with the real jj, in both of its layouts. A script
// starts in $WORK/repo, the first workspace, whose agent is called $FIRST.
func TestJujutsu(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("jj"); err != nil {
		t.Skip("needs jj: run .ci/jujutsu")
	}
	for layout, first := range map[string]string{"colocate": "main", "no-colocate": "jj:default"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			runScripts(t, "testdata/jujutsu", rig.Wrap(t, gittest.New(t)).Env, func(_ gitFunc, work string) (string, []string) {
				return filepath.Join(work, "repo"), []string{"LAYOUT=--" + layout, "FIRST=" + first, "JJ_USER=test", "JJ_EMAIL=test@example.com"}
			})
		})
	}
}
