package t

import (
	"path/filepath"
	"testing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// TestLayout runs testdata/layout in each kind of repository. A script starts in
// $HERE, and $OTHER is another worktree.
func TestLayout(t *testing.T) {
	t.Parallel()
	clone := func(flags ...string) func(gitFunc, string) string {
		return func(git gitFunc, repo string) string {
			git(repo, "commit", "-q", "--allow-empty", "-m", "second")
			git(repo, "config", "uploadpack.allowFilter", "true")
			git(repo, append(append([]string{"clone", "-q"}, flags...), "file://"+repo, "../clone")...)
			return filepath.Join(repo, "..", "clone")
		}
	}
	for _, layout := range []struct {
		name  string
		init  []string
		here  func(git gitFunc, repo string) string
		other string // from here
	}{
		{name: "linked"},
		{name: "nested", other: ".claude/worktrees/x"},
		{name: "sha256", init: []string{"--object-format=sha256"}},
		{name: "reftable", init: []string{"--ref-format=reftable"}},
		{name: "shared", init: []string{"--shared=group"}},
		{name: "shallow", here: clone("--depth=1")},
		{name: "partial", here: clone("--filter=blob:none")},
		{name: "bare", here: func(git gitFunc, repo string) string {
			bare := clone("--bare")(git, repo)
			git(bare, "worktree", "add", "-q", "../main", "main")
			return filepath.Join(bare, "..", "main")
		}},
		{name: "submodule", other: "../../other", here: func(git gitFunc, repo string) string {
			super := filepath.Join(repo, "..", "super")
			seed(git, super)
			git(super, "-c", "protocol.file.allow=always", "submodule", "add", "-q", repo, "sub")
			return filepath.Join(super, "sub")
		}},
		{name: "worktreeConfig", here: func(git gitFunc, repo string) string {
			git(repo, "config", "extensions.worktreeConfig", "true")
			git(repo, "config", "--worktree", "dibs.ttl", "1h")
			return repo
		}},
	} {
		t.Run(layout.name, func(t *testing.T) {
			t.Parallel()
			env := rig.Wrap(t, gittest.New(t, layout.init...)).Env
			runScripts(t, "testdata/layout", env, func(git gitFunc, work string) (string, []string) {
				here := filepath.Join(work, "repo")
				seed(git, here, layout.init...)
				if layout.here != nil {
					here = layout.here(git, here)
				}
				other := filepath.Join(here, "../other")
				if layout.other != "" {
					other = filepath.Join(here, layout.other)
				}
				git(here, "worktree", "add", "-q", "-b", "other", other)
				return here, []string{"HERE=" + here, "OTHER=" + other}
			})
		})
	}
}
